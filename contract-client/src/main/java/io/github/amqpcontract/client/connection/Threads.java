package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The background threads that all clients and workers share. They are daemons, and end when idle.
 *
 * <p>The pools and the timer never throw and never lose a task. While the process cannot start a thread, tasks wait. What
 * a task throws, an {@code Error} included, is logged and affects no other.
 */
public final class Threads {
    static final long IDLE_SECONDS = 2;

    private static final TaskTimer TIMER = new TaskTimer(named("timer"));

    /** Starts each task at once if a thread can be had, so a task may block. */
    public static final Executor BACKGROUND = pool("background");

    private Threads() {}

    /** Runs a task on the one timer thread. It must not block or call users' code. */
    @CanIgnoreReturnValue
    public static Future<?> after(long nanos, Runnable task) {
        return TIMER.after(nanos, task);
    }

    /** Grows with demand; whoever uses it bounds that. It still runs tasks after {@code shutdown()}. */
    public static ThreadPoolExecutor pool(String role) {
        return new GrowingPool(named(role), TIMER);
    }

    /** A pool whose threads have stacks of this size. */
    public static ThreadPoolExecutor pool(String role, long stackBytes) {
        return new GrowingPool(named(role, stackBytes), TIMER);
    }

    /** Makes plain threads, whose {@code start()} throws if the process is at its limit. */
    public static ThreadFactory named(String role) {
        return named(role, 0);
    }

    private static ThreadFactory named(String role, long stackBytes) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread =
                    new Thread(null, task, "amqp-contract-" + role + "-" + count.incrementAndGet(), stackBytes, false);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Keeps the timer's thread alive until this is cancelled, so that scheduling never has to wait for a new one. */
    static Future<?> keepTimerAlive() {
        return after(Long.MAX_VALUE, () -> {});
    }
}
