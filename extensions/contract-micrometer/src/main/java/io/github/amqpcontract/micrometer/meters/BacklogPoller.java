package io.github.amqpcontract.micrometer.meters;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.Backlog;
import io.github.amqpcontract.jdbc.Outbox;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads an outbox's backlog on one thread, and keeps the last reading. The monitor guards starting and stopping. */
public final class BacklogPoller {
    private static final Logger LOG = LoggerFactory.getLogger(BacklogPoller.class);

    private final Outbox outbox;
    private final long intervalNanos;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread daemon = new Thread(task, "amqp-outbox-metrics");
        daemon.setDaemon(true);
        return daemon;
    });

    private boolean started;
    private volatile Optional<Backlog> last = Optional.empty();
    private volatile long readAt = System.nanoTime();

    /** The reading thread's own. */
    private boolean failing;

    public BacklogPoller(Outbox outbox, Duration interval) {
        this.outbox = outbox;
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

    public Optional<Backlog> last() {
        return last;
    }

    /** Before the first reading, the time since this was made. */
    public long nanosSinceReading() {
        long since = readAt;
        return System.nanoTime() - since;
    }

    private void read() {
        Result<Backlog, Void> reading = Result.<Void>ok().flatMap(none -> outbox.backlog());
        if (reading instanceof Result.Ok<Backlog, Void> read) {
            readAt = System.nanoTime();
            last = Optional.of(read.value());
        } else if (reading instanceof Result.Defect<Backlog, Void> defect && !failing && !thread.isShutdown()) {
            LOG.warn("The outbox's backlog cannot be read, so its gauges keep their last values", defect.cause());
        }
        failing = !reading.isOk();
    }
}
