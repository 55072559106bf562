package io.github.amqpcontract.client.confirm;

import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Completes users' futures, away from the connection's thread. One thread does it, which is fastest. But users' callbacks
 * run there and may block, even on a later future, so another thread joins whenever the work is held up. The monitor
 * guards all state.
 */
public final class CallbackExecutor implements Executor {
    /** Up to here, callbacks that are merely slow get more threads. Beyond it, only a standstill adds one. */
    static final int THREADS_FOR_SLOW_CALLBACKS = 256;

    public static final int MAX_THREADS = 4_096;

    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Executor threadSource;
    private final Consumer<Runnable> checkLater;
    private final Runnable exhaustionChanged;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private int threads;
    private long finished;
    private boolean watched;
    private volatile boolean exhausted;

    /** The listener hears of each change in {@link #isExhausted}, with no lock held. It must not block. */
    public CallbackExecutor(Runnable exhaustionChanged) {
        this(Threads.BACKGROUND, check -> Threads.after(CHECK_NANOS, check), exhaustionChanged);
    }

    CallbackExecutor(Executor threadSource, Consumer<Runnable> checkLater, Runnable exhaustionChanged) {
        this.threadSource = threadSource;
        this.checkLater = checkLater;
        this.exhaustionChanged = exhaustionChanged;
    }

    @Override
    public void execute(Runnable task) {
        executeAll(List.of(task));
    }

    /** Given one at a time, the thread would often finish each before the next came, and have to be woken again. */
    synchronized void executeAll(List<? extends Runnable> more) {
        boolean mayBeHeldUp = threads > 0 || more.size() > 1;
        tasks.addAll(more);
        if (threads == 0) {
            addThread();
        }
        if (mayBeHeldUp && !watched) {
            watch();
        }
    }

    /** Whether futures wait because callbacks block all the threads that there may be. */
    public boolean isExhausted() {
        return exhausted;
    }

    public synchronized void awaitIdle(Deadline deadline) {
        deadline.await(this, () -> threads == 0);
    }

    private void addThread() {
        threadSource.execute(this::work);
        threads++;
    }

    private void work() {
        for (Runnable task = next(0); task != null; task = next(1)) {
            try {
                task.run();
            } catch (RuntimeException | Error thrown) {
                report(thrown);
            }
            Thread.interrupted(); // one callback's interrupt is not the next one's
        }
    }

    private static void report(Throwable thrown) {
        try {
            LoggerFactory.getLogger(CallbackExecutor.class).warn("Cannot complete a future", thrown);
        } catch (RuntimeException | Error ignored) {
            // With memory short, logging fails too. The other futures still need this thread.
        }
    }

    private synchronized @Nullable Runnable next(int justFinished) {
        finished += justFinished;
        Runnable task = tasks.poll();
        if (task == null && --threads == 0) {
            notifyAll();
        }
        return task;
    }

    private void watch() {
        long finishedBefore = finished;
        checkLater.accept(() -> {
            if (check(finishedBefore)) {
                exhaustionChanged.run();
            }
        });
        watched = true;
    }

    /** Says whether {@link #isExhausted} has changed. */
    private synchronized boolean check(long finishedBefore) {
        watched = false;
        boolean wasExhausted = exhausted;
        boolean standstill = finished == finishedBefore;
        exhausted = !tasks.isEmpty() && standstill && threads == MAX_THREADS;
        if (!tasks.isEmpty()) {
            watch();
            boolean slow = finished - finishedBefore <= threads;
            if (threads < THREADS_FOR_SLOW_CALLBACKS ? slow : standstill && threads < MAX_THREADS) {
                addThread();
            }
        }
        return exhausted != wasExhausted;
    }
}
