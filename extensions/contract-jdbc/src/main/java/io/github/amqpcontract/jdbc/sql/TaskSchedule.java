package io.github.amqpcontract.jdbc.sql;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Says when a recurring clean-up is due, to one thread at a time. It is due at first. Thread-safe. */
public final class TaskSchedule {
    private final long intervalNanos;
    private final AtomicLong dueAt = new AtomicLong(System.nanoTime());

    /** Clears away what is kept for this long. It comes round as often, but at least once a minute. */
    public TaskSchedule(Duration retention) {
        this.intervalNanos = Math.min(TimeUnit.NANOSECONDS.convert(retention), TimeUnit.MINUTES.toNanos(1));
    }

    /** True if the caller should do it now. */
    public boolean take() {
        long due = dueAt.get();
        long now = System.nanoTime();
        return now - due >= 0 && dueAt.compareAndSet(due, now + intervalNanos);
    }

    /** There was more to do than one turn could take on. */
    public void unfinished() {
        dueAt.set(System.nanoTime());
    }
}
