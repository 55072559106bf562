package io.github.amqpcontract.micrometer.meters;

import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.LongStream;

/** Gives timers a few histogram buckets, so that a quantile can be had with no settings. */
final class TimerBuckets {
    private static final Duration[] WORK = millis(5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000);
    private static final Duration[] WAITING = millis(100, 1_000, 5_000, 15_000, 60_000, 300_000, 900_000, 3_600_000);

    private TimerBuckets() {}

    static Timer.Builder forWork(String name) {
        return Timer.builder(name).serviceLevelObjectives(WORK);
    }

    static Timer.Builder forWaiting(String name) {
        return Timer.builder(name).serviceLevelObjectives(WAITING);
    }

    private static Duration[] millis(long... bounds) {
        return LongStream.of(bounds).mapToObj(Duration::ofMillis).toArray(Duration[]::new);
    }
}
