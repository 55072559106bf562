package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.connection.Threads;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Lets a few lines through in each period, and then tells once how many it held back. Thread-safe: it has its own monitor. */
final class LogAllowance {
    private final int linesInAPeriod;
    private final Duration period;
    private final LongConsumer summary;

    private int lines;
    private long heldBack;
    private @Nullable Future<?> periodEnd;

    LogAllowance(int linesInAPeriod, Duration period, LongConsumer summary) {
        this.linesInAPeriod = linesInAPeriod;
        this.period = period;
        this.summary = summary;
    }

    synchronized boolean take() {
        if (periodEnd == null) {
            periodEnd = Threads.after(period.toNanos(), () -> Threads.BACKGROUND.execute(this::endPeriod));
        }
        boolean allowed = lines < linesInAPeriod;
        lines += allowed ? 1 : 0;
        heldBack += allowed ? 0 : 1;
        return allowed;
    }

    void endPeriod() {
        long count;
        synchronized (this) {
            if (periodEnd != null) {
                periodEnd.cancel(false);
            }
            periodEnd = null;
            count = heldBack;
            heldBack = 0;
            lines = 0;
        }
        if (count > 0) {
            summary.accept(count);
        }
    }
}
