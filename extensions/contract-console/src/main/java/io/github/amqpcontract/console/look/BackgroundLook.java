package io.github.amqpcontract.console.look;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.console.message.FailureText;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks at something slow while pages ask for it, with a pause between two looks however many pages there are.
 *
 * <p>A look runs on a thread of its own, so that no request waits for it. The state is guarded by the monitor.
 */
public final class BackgroundLook<T> implements AutoCloseable {
    /** What was seen stops being shown this long after the next look was due, and a look that takes longer is a problem. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Duration pause;
    private final Supplier<Result<T, ?>> look;
    private final LongSupplier nanos;
    private Look<T> latest = new Look<>(null, null);
    private long dueAt;
    private long startedAt;
    private @Nullable Thread running;
    private boolean closed;

    public BackgroundLook(Duration pause, Supplier<Result<T, ?>> look) {
        this(pause, look, System::nanoTime);
    }

    BackgroundLook(Duration pause, Supplier<Result<T, ?>> look, LongSupplier nanos) {
        this.pause = pause;
        this.look = look;
        this.nanos = nanos;
        this.dueAt = nanos.getAsLong();
    }

    /** The latest look. Starts the next if it is due. */
    public synchronized Look<T> ask() {
        long now = nanos.getAsLong();
        if (running == null && !closed && now - dueAt >= 0) {
            if (now - dueAt > PATIENCE.toNanos()) {
                latest = new Look<>(null, null);
            }
            startedAt = now;
            running = new Thread(this::run, "amqp-contract-console-look");
            running.setDaemon(true);
            running.start();
        }
        return running != null && now - startedAt > PATIENCE.toNanos()
                ? new Look<>(null, "No answer has come for " + PATIENCE.toSeconds() + " s.")
                : latest;
    }

    private void run() {
        Look<T> seen = new Look<>(null, "The console failed while it looked.");
        try {
            seen = Look.of(look.get());
        } catch (RuntimeException failure) {
            seen = new Look<>(null, FailureText.of(failure));
        } finally {
            publish(seen);
        }
    }

    private synchronized void publish(Look<T> seen) {
        latest = seen;
        dueAt = nanos.getAsLong() + pause.toNanos();
        running = null;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (running != null) {
            running.interrupt();
        }
    }
}
