package io.github.amqpcontract.micrometer.meters;

import io.github.amqpcontract.Result;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads what waits in a database on one thread, and keeps the last reading. The monitor guards starting and stopping. */
public final class BacklogPoller<T> {
    private static final Logger LOG = LoggerFactory.getLogger(BacklogPoller.class);

    private final String what;
    private final Supplier<Result<T, Void>> query;
    private final long intervalNanos;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread daemon = new Thread(task, "amqp-backlog-metrics");
        daemon.setDaemon(true);
        return daemon;
    });

    private boolean started;
    private volatile Optional<T> last = Optional.empty();
    private volatile long readAt = System.nanoTime();

    /** The reading thread's own. */
    private boolean failing;

    public BacklogPoller(String what, Supplier<Result<T, Void>> query, Duration interval) {
        this.what = what;
        this.query = query;
        this.intervalNanos = TimeUnit.NANOSECONDS.convert(interval);
    }

    public synchronized void start() {
        if (!started && !thread.isShutdown()) {
            started = true;
            var unused = thread.scheduleWithFixedDelay(this::read, 0, intervalNanos, TimeUnit.NANOSECONDS);
        }
    }

    /** It does not interrupt, because that closes an embedded database's files. */
    public synchronized void stop() {
        thread.shutdown();
    }

    public Optional<T> last() {
        return last;
    }

    /** Before the first reading, the time since this was made. */
    public long nanosSinceReading() {
        long since = readAt;
        return System.nanoTime() - since;
    }

    private void read() {
        Result<T, Void> reading = Result.<Void>ok().flatMap(none -> query.get());
        if (reading instanceof Result.Ok<T, Void> read) {
            readAt = System.nanoTime();
            last = Optional.of(read.value());
        } else if (reading instanceof Result.Defect<T, Void> defect && !failing && !thread.isShutdown()) {
            LOG.warn("{} cannot be read, so its gauges keep their last values", what, defect.cause());
        }
        failing = !reading.isOk();
    }
}
