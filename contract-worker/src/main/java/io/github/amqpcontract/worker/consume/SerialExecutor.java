package io.github.amqpcontract.worker.consume;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs tasks one at a time and in order, on a borrowed thread. A task that throws does not stop the rest. */
final class SerialExecutor implements Executor {
    private final Executor threads;
    private final Consumer<Throwable> failed;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private boolean running;

    SerialExecutor(Executor threads, Consumer<Throwable> failed) {
        this.threads = threads;
        this.failed = failed;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            tasks.add(task);
            if (running) {
                return;
            }
            running = true;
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
        running = !tasks.isEmpty();
        return tasks.poll();
    }
}
