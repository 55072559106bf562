package io.github.amqpcontract.client.connection;

import io.github.amqpcontract.client.Credentials;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the credentials of one open connection valid. It asks for new ones whenever half of the time left has passed, so
 * a supplier that fails, or answers from its cache, is asked several times more. If they expire all the same, it drops
 * the connection: the broker would keep it open and refuse everything on it.
 *
 * <p>Its monitor guards all state, and is not held while the supplier or the broker is asked.
 */
final class CredentialRenewal {
    private static final Logger LOG = LoggerFactory.getLogger(CredentialRenewal.class);
    private static final Duration SHORTEST_WAIT = Duration.ofMillis(200);

    /** For credentials that the broker took although our clock says that they have expired. */
    private static final Duration WAIT_WHEN_OVERDUE = Duration.ofSeconds(2);

    private final Supplier<Credentials> supplier;
    private final Callable<Boolean> sendSecret;
    private Credentials current;
    private @Nullable String lastFailure;
    private @Nullable Future<?> nextRenewal;
    private @Nullable Future<?> expiry;
    private boolean stopped;

    /** {@code sendSecret} gives the broker the supplier's latest secret, and says whether the connection is still open. */
    CredentialRenewal(Credentials first, Supplier<Credentials> supplier, Callable<Boolean> sendSecret) {
        this.current = first;
        this.supplier = supplier;
        this.sendSecret = sendSecret;
    }

    /** {@code drop} ends the connection for the reason given, and must not block. */
    synchronized void start(Consumer<String> drop) {
        accept(current, drop);
    }

    synchronized void stop() {
        stopped = true;
        cancel(nextRenewal);
        cancel(expiry);
    }

    private void renew(Credentials inUse, Consumer<String> drop) {
        try {
            Credentials renewed = supplier.get();
            if (!renewed.user().equals(inUse.user())) {
                drop.accept("the new credentials are another user's, which takes a new connection");
            } else if (renewed.secret().equals(inUse.secret()) || sendSecret.call()) {
                accept(renewed, drop);
            }
        } catch (Throwable failure) {
            failed(FailureCauses.describe(failure), drop);
        }
    }

    private synchronized void accept(Credentials renewed, Consumer<String> drop) {
        current = renewed;
        lastFailure = null;
        Duration left = timeLeft();
        if (left == null) {
            stop();
        } else if (!stopped && !left.isNegative()) {
            cancel(expiry);
            expiry = Threads.after(TimeUnit.NANOSECONDS.convert(left), () -> drop.accept(whyExpired()));
        }
        scheduleRenewal(drop);
    }

    private synchronized void failed(String reason, Consumer<String> drop) {
        if (lastFailure == null && !stopped) {
            LOG.warn("Cannot renew the {}; trying again: {}", current, reason);
        }
        lastFailure = reason;
        scheduleRenewal(drop);
    }

    private void scheduleRenewal(Consumer<String> drop) {
        Duration left = timeLeft();
        if (stopped || left == null) {
            return;
        }
        long wait = left.isNegative()
                ? WAIT_WHEN_OVERDUE.toNanos()
                : Math.max(TimeUnit.NANOSECONDS.convert(left) / 2, SHORTEST_WAIT.toNanos());
        Credentials inUse = current;
        nextRenewal = Threads.after(wait, () -> Threads.BACKGROUND.execute(() -> renew(inUse, drop)));
    }

    private synchronized String whyExpired() {
        return "its credentials expired, and " + (lastFailure == null ? "no new ones came in time" : lastFailure);
    }

    private @Nullable Duration timeLeft() {
        return current.expiry().map(end -> Duration.between(Instant.now(), end)).orElse(null);
    }

    private static void cancel(@Nullable Future<?> timer) {
        if (timer != null) {
            timer.cancel(false);
        }
    }
}
