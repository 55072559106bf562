package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread that runs tasks after a delay, and lives while any is pending. If it is needed while the process cannot start
 * a thread, the caller waits until it can, because nobody else would be left to try again. Thread-safe.
 */
final class TaskTimer {
    /** Between two tries to start a thread. The JVM prints a warning for each that fails. */
    static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** About 70 years. A task that is further off can overflow the executor's ordering, and hold up one that is due. */
    private static final long FURTHEST = Long.MAX_VALUE / 4;

    private final ScheduledThreadPoolExecutor executor;

    TaskTimer(ThreadFactory threads) {
        executor = new ScheduledThreadPoolExecutor(1, work -> threads.newThread(() -> workUntilIdle(work))) {
            @Override
            protected <V> RunnableScheduledFuture<V> decorateTask(Runnable task, RunnableScheduledFuture<V> future) {
                ((Scheduled) task).future = future;
                return future;
            }
        };
        executor.setRemoveOnCancelPolicy(true);
        executor.setKeepAliveTime(Threads.IDLE_SECONDS, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
    }

    @CanIgnoreReturnValue
    Future<?> after(long nanos, Runnable task) {
        Scheduled scheduled = new Scheduled(task);
        try {
            return executor.schedule(scheduled, Math.min(nanos, FURTHEST), TimeUnit.NANOSECONDS);
        } catch (OutOfMemoryError atLimit) {
            // The executor queues a task before it starts a thread, so scheduling it again would run it twice.
            Future<?> queued = scheduled.future;
            if (queued == null) {
                throw atLimit;
            }
            awaitThread();
            return queued;
        }
    }

    /** A thread that went idle just as a task came starts its own replacement, and that can fail too. */
    private void workUntilIdle(Runnable work) {
        try {
            work.run();
        } catch (OutOfMemoryError atLimit) {
            awaitThread();
        }
    }

    /** The retries cannot be left to an override of {@link Thread#start}, which the executors of newer JDKs bypass. */
    private void awaitThread() {
        boolean interrupted = false;
        while (!tryToStartThread()) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(RETRY_NANOS);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** If another caller is just starting the thread and fails, that one goes on trying. */
    private boolean tryToStartThread() {
        try {
            executor.prestartCoreThread();
            return true;
        } catch (OutOfMemoryError atLimit) {
            return false;
        }
    }

    /** A task that knows its future even if scheduling it throws. */
    private static final class Scheduled implements Runnable {
        private final Runnable task;
        private @Nullable Future<?> future;

        Scheduled(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            GuardedTasks.run(task);
        }
    }
}
