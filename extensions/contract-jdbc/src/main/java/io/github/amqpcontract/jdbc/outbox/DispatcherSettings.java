package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Retry;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A dispatcher's options, already checked. Its builder says what they mean, but for the last, which is its client's. */
public record DispatcherSettings(
        int batchSize,
        Duration pollInterval,
        Duration lease,
        Retry backoff,
        int parkAfter,
        Duration keepSent,
        Duration closeTimeout,
        @Nullable Duration defaultExpiration) {

    /** The wait after this many failures in a row. Chance takes off up to half, so that rows that failed together part. */
    Duration delayAfter(int failures) {
        long full = backoff.delayAfter(failures).toMillis();
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(full / 2, full + 1));
    }
}
