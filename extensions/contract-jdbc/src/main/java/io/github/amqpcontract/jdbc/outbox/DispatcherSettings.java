package io.github.amqpcontract.jdbc.outbox;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** A dispatcher's options, already checked. Its builder says what they mean. */
public record DispatcherSettings(
        int batchSize,
        Duration pollInterval,
        Duration lease,
        Duration initialDelay,
        Duration maxDelay,
        int parkAfter,
        Duration keepSent,
        Duration closeTimeout) {

    /** The wait after this many failures in a row. Chance takes off up to half, so that rows that failed together part. */
    Duration backoff(int failures) {
        double full =
                Math.min(Math.scalb((double) initialDelay.toMillis(), failures - 1), (double) maxDelay.toMillis());
        return Duration.ofMillis((long) (full * ThreadLocalRandom.current().nextDouble(0.5, 1)));
    }
}
