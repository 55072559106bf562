package io.github.amqpcontract.worker;

import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.wire.Text;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a worker's queues share: the settings, the threads, the publisher, and the ways to call on the supervisor. */
final class Crew {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration REFUSED_TASK_DELAY = Duration.ofMillis(50);

    final ServiceSetup setup;

    /** Has no bound of its own, and so never waits: the prefetch windows bound it. */
    final ConfirmedPublisher publisher;

    /** Grows with demand and shrinks when idle; each queue's concurrency bounds it. */
    final ThreadPoolExecutor threads = Threads.pool("handler");

    private final ThreadPoolExecutor settling =
            new ThreadPoolExecutor(1, 1, 2, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.named("settler"));

    @SuppressWarnings("ThreadLocalUsage") // it is per worker: one worker's handler may wait for another to close
    private final ThreadLocal<Boolean> inUsersCode = new ThreadLocal<>();

    private final @Nullable Executor usersExecutor;
    private final List<Consumer<Settlement>> listeners;
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicBoolean repairWanted = new AtomicBoolean();
    private final AtomicBoolean refusing = new AtomicBoolean();
    private volatile Runnable onHealthChange = () -> {};
    private volatile boolean dismissed;

    Crew(ServiceSetup setup, @Nullable Executor usersExecutor, List<Consumer<Settlement>> listeners) {
        this.setup = setup;
        this.usersExecutor = usersExecutor;
        this.listeners = listeners;
        this.publisher = new ConfirmedPublisher(setup.publishing(), Integer.MAX_VALUE, Long.MAX_VALUE, session -> {});
        settling.allowCoreThreadTimeOut(true);
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        ThreadFactory named = threads.getThreadFactory();
        threads.setThreadFactory(task -> {
            Thread thread = named.newThread(task);
            thread.setContextClassLoader(loader);
            return thread;
        });
    }

    boolean hasUsersExecutor() {
        return usersExecutor != null;
    }

    /** Never blocks. The user's executor might, or might run the task itself, so one of our threads offers it. */
    void startHandlerThread(Runnable task) {
        Executor executor = usersExecutor;
        threads.execute(executor == null ? task : () -> offer(executor, task));
    }

    private void offer(Executor executor, Runnable task) {
        try {
            executor.execute(task);
            refusing.set(false);
        } catch (RuntimeException refused) {
            if (!dismissed) {
                if (!refusing.getAndSet(true)) {
                    LOG.warn("The executor refuses handlers; offering them again: {}", refused.toString());
                }
                Threads.after(REFUSED_TASK_DELAY.toNanos(), () -> startHandlerThread(task));
            }
        }
    }

    /** Runs a step on the one thread that finishes deliveries whose copy or reply has been answered. */
    void settleLater(Runnable step) {
        settling.execute(() -> {
            enterUsersCode();
            Thread.interrupted();
            step.run();
        });
    }

    boolean hasNothingToSettle() {
        return settling.getQueue().isEmpty();
    }

    void report(Settlement settlement) {
        for (Consumer<Settlement> listener : listeners) {
            try {
                listener.accept(settlement);
            } catch (Throwable thrown) {
                LOG.warn("An onSettled listener threw {}", Text.printable(HandlerError.describe(thrown)));
            }
        }
    }

    void enterUsersCode() {
        inUsersCode.set(true);
    }

    void leaveUsersCode() {
        inUsersCode.set(false);
    }

    /** Whether the drain is waiting for this very thread. */
    boolean isOwnThread() {
        return Boolean.TRUE.equals(inUsersCode.get());
    }

    void onHealthChange(Runnable listener) {
        onHealthChange = listener;
    }

    void healthChanged() {
        onHealthChange.run();
    }

    void wakeSupervisor() {
        wakeUps.release();
    }

    /** For the supervisor. */
    void awaitWakeUp(Deadline latest) {
        try {
            if (wakeUps.tryAcquire(latest.nanosLeft(), TimeUnit.NANOSECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (InterruptedException ignored) {
            // Only closing the worker ends its supervisor.
        }
    }

    void askForRepair() {
        repairWanted.set(true);
        wakeSupervisor();
    }

    AtomicBoolean repairWanted() {
        return repairWanted;
    }

    /** Idle threads end now, and busy ones as soon as they are idle. Late tasks still run. */
    void dismiss() {
        dismissed = true;
        threads.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
        settling.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
    }
}
