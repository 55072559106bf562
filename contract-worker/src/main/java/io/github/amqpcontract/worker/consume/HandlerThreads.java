package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.worker.async.ThreadContext;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The threads that run one worker's handlers. It knows which threads are in users' code, since those cannot await a drain. */
final class HandlerThreads {
    /** A batch nests the middleware of all its messages. Only what is used of a stack takes memory. */
    private static final long BATCH_STACK_BYTES = 64L << 20;

    /** Grows with demand and shrinks when idle. Each queue's concurrency bounds it. */
    private final Executor own;

    private final @Nullable Executor users;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

    @SuppressWarnings("ThreadLocalUsage") // it is per worker: one worker's handler may wait for another to close
    private final ThreadLocal<Boolean> inUsersCode = ThreadLocal.withInitial(() -> false);

    HandlerThreads(@Nullable Executor users) {
        this(users, false);
    }

    HandlerThreads(@Nullable Executor users, boolean forBatches) {
        this.own = Threads.pool("handler", forBatches ? BATCH_STACK_BYTES : 0);
        this.users = users;
    }

    /** The user's executor is shared, so a task there should do one piece of work and end. */
    boolean areShared() {
        return users != null;
    }

    /**
     * Runs either the task or {@code refused}, and never blocks. The user's executor might, or might run the task itself, so
     * one of our threads offers it.
     */
    void start(Runnable task, Consumer<Throwable> refused) {
        Executor executor = users;
        own.execute(() -> {
            Thread.currentThread().setContextClassLoader(loader);
            if (executor == null) {
                asHandler(task);
                return;
            }
            // An executor that fails to make a thread may throw, and yet have queued the task.
            AtomicBoolean claimed = new AtomicBoolean();
            try {
                executor.execute(() -> {
                    if (claimed.compareAndSet(false, true)) {
                        asHandler(task);
                    }
                });
            } catch (Throwable thrown) {
                if (claimed.compareAndSet(false, true)) {
                    refused.accept(thrown);
                }
            }
        });
    }

    /** A handler that goes on elsewhere takes the mark along. */
    private void asHandler(Runnable task) {
        try (ThreadContext.Exit unused = ThreadContext.carry(this::mark)) {
            task.run();
        }
    }

    void asUsersCode(Runnable task) {
        try (ThreadContext.Exit unused = mark()) {
            task.run();
        }
    }

    private ThreadContext.Exit mark() {
        boolean before = inUsersCode.get();
        inUsersCode.set(true);
        return () -> inUsersCode.set(before);
    }

    /** Whether a drain would be waiting for this very thread. */
    boolean isInUsersCode() {
        return inUsersCode.get();
    }
}
