package io.github.amqpcontract.worker.consume;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts tasks in order, on at most so many borrowed threads. A task that throws does not stop the rest. */
final class BoundedExecutor implements Executor {
    private final Executor threads;
    private final int most;
    private final Consumer<Throwable> failed;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private int running;

    BoundedExecutor(Executor threads, int most, Consumer<Throwable> failed) {
        this.threads = threads;
        this.most = most;
        this.failed = failed;
    }

    /** One that runs a task only once the one before it has ended. */
    static BoundedExecutor serial(Executor threads, Consumer<Throwable> failed) {
        return new BoundedExecutor(threads, 1, failed);
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            tasks.add(task);
            if (running == most) {
                return;
            }
            running++;
        }
        threads.execute(this::runAll);
    }

    synchronized boolean isEmpty() {
        return tasks.isEmpty();
    }

    private void runAll() {
        try {
            runEach();
        } catch (Throwable failureFailed) {
            threads.execute(this::runAll);
        }
    }

    private void runEach() {
        for (Runnable task = next(); task != null; task = next()) {
            try {
                Thread.interrupted(); // A listener may have left it set.
                task.run();
            } catch (Throwable thrown) {
                failed.accept(thrown);
            }
        }
    }

    private synchronized @Nullable Runnable next() {
        running -= tasks.isEmpty() ? 1 : 0;
        return tasks.poll();
    }
}
