package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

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
        executor = new ScheduledThreadPoolExecutor(1, work -> new ThreadStarter(threads, work));
        executor.setRemoveOnCancelPolicy(true);
        executor.setKeepAliveTime(Threads.IDLE_SECONDS, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
    }

    @CanIgnoreReturnValue
    Future<?> after(long nanos, Runnable task) {
        return executor.schedule(() -> GuardedTasks.run(task), Math.min(nanos, FURTHEST), TimeUnit.NANOSECONDS);
    }

    /**
     * Stands in for the executor's thread, and starts a real one when it can. Retrying here covers each place where the
     * executor starts a thread, including the replacement of one that went idle just as a task came.
     */
    private static final class ThreadStarter extends Thread {
        private final ThreadFactory threads;
        private final Runnable work;

        ThreadStarter(ThreadFactory threads, Runnable work) {
            this.threads = threads;
            this.work = work;
        }

        @Override
        public synchronized void start() {
            boolean interrupted = false;
            while (!tryToStart()) {
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(RETRY_NANOS);
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        private boolean tryToStart() {
            try {
                threads.newThread(work).start();
                return true;
            } catch (OutOfMemoryError atLimit) {
                return false;
            }
        }
    }
}
