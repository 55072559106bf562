package io.github.amqpcontract.client.connection;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool that gives each task a thread at once. While the process cannot start one, tasks wait in order: a thread that
 * finishes takes the next, and the timer keeps trying to start more. {@link #execute} never throws.
 *
 * <p>The monitor of {@code waiting} guards it and {@code retrying}.
 */
final class GrowingPool extends ThreadPoolExecutor {
    private final TaskTimer timer;
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private volatile boolean retrying;

    GrowingPool(ThreadFactory threads, TaskTimer timer) {
        super(
                0,
                Integer.MAX_VALUE,
                Threads.IDLE_SECONDS,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                threads,
                (afterShutdown, pool) -> threads.newThread(afterShutdown).start());
        this.timer = timer;
    }

    @Override
    public void execute(Runnable task) {
        if (!retrying && tryToStart(task)) {
            return;
        }
        boolean first;
        synchronized (waiting) {
            waiting.add(task);
            first = !retrying;
            retrying = true;
        }
        if (first) {
            timer.after(TaskTimer.RETRY_NANOS, this::retry);
        }
    }

    private void retry() {
        while (true) {
            Runnable task;
            synchronized (waiting) {
                task = waiting.poll();
                if (task == null) {
                    retrying = false;
                    return;
                }
            }
            if (!tryToStart(task)) {
                synchronized (waiting) {
                    waiting.addFirst(task);
                }
                timer.after(TaskTimer.RETRY_NANOS, this::retry);
                return;
            }
        }
    }

    private boolean tryToStart(Runnable task) {
        try {
            super.execute(() -> runWithThoseWaiting(task));
            return true;
        } catch (OutOfMemoryError atLimit) {
            return false;
        }
    }

    private void runWithThoseWaiting(Runnable first) {
        GuardedTasks.run(first);
        for (Runnable next = nextWaiting(); next != null; next = nextWaiting()) {
            Thread.interrupted(); // It was meant for the task before.
            GuardedTasks.run(next);
        }
    }

    private @Nullable Runnable nextWaiting() {
        if (!retrying) {
            return null;
        }
        synchronized (waiting) {
            return waiting.poll();
        }
    }
}
