package io.github.amqpcontract.client.connection;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Waits that double up to a maximum, each between half and all of its length so that peers spread out. */
public record Backoff(Duration initial, Duration max) {
    public static final Backoff DEFAULT = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(2));

    /** The wait after that many failures in a row, from 1. */
    public Duration after(int failures) {
        return after(failures, ThreadLocalRandom.current().nextDouble());
    }

    /** As {@link #after(int)}, with the caller's random number: 0 gives half of the full wait, and 1 all of it. */
    public Duration after(int failures, double random) {
        double full = Math.min(
                (double) TimeUnit.NANOSECONDS.convert(max),
                TimeUnit.NANOSECONDS.convert(initial) * Math.pow(2, failures - 1.0));
        return Duration.ofNanos((long) (full * (1 + random) / 2));
    }
}
