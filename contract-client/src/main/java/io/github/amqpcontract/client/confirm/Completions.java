package io.github.amqpcontract.client.confirm;

import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Completes users' futures, away from the connection's thread. One thread does it, which is fastest; but users' callbacks
 * run there and may block, even on a later future, so another joins whenever the work stops moving. The monitor guards
 * all state.
 */
public final class Completions implements Executor {
    private static final long STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int MAX_THREADS = 256;

    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private int threads;
    private long taken;
    private boolean watched;

    Completions() {}

    @Override
    public void execute(Runnable task) {
        executeAll(List.of(task));
    }

    /** Given one at a time, the thread would often finish each before the next came, and have to be woken again. */
    synchronized void executeAll(List<Runnable> more) {
        boolean mayBeHeldUp = threads > 0 || more.size() > 1;
        tasks.addAll(more);
        if (threads == 0) {
            addThread();
        }
        if (mayBeHeldUp && !watched) {
            watch();
        }
    }

    public synchronized void awaitIdle(Deadline deadline) {
        deadline.await(this, () -> threads == 0);
    }

    private void addThread() {
        threads++;
        Threads.BACKGROUND.execute(() -> {
            for (Runnable task = next(); task != null; task = next()) {
                task.run();
                Thread.interrupted(); // one callback's interrupt is not the next one's
            }
        });
    }

    private synchronized @Nullable Runnable next() {
        taken++;
        Runnable task = tasks.poll();
        if (task == null && --threads == 0) {
            notifyAll();
        }
        return task;
    }

    private void watch() {
        watched = true;
        long takenBefore = taken;
        Threads.after(STALL_NANOS, () -> look(takenBefore));
    }

    private synchronized void look(long takenBefore) {
        watched = false;
        if (!tasks.isEmpty()) {
            if (taken - takenBefore <= threads && threads < MAX_THREADS) {
                addThread();
            }
            watch();
        }
    }
}
