package io.github.amqpcontract.console.map;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One queue's last five minutes, oldest first. Immutable.
 *
 * @param refusal why the broker would not say, if it would not
 */
public record DepthHistory(
        List<DepthSample> samples, @Nullable String refusal, long refusedAtNanos) {
    public record DepthSample(long depth, int consumers, long askedAtNanos) {}

    static final DepthHistory EMPTY = new DepthHistory(List.of(), null, 0);

    private static final int MAX_SAMPLES = 150;

    static DepthHistory refused(String why, long nowNanos) {
        return new DepthHistory(List.of(), why, nowNanos);
    }

    DepthHistory with(DepthSample sample) {
        int skipped = Math.max(0, samples.size() + 1 - MAX_SAMPLES);
        return new DepthHistory(
                Stream.concat(samples.stream().skip(skipped), Stream.of(sample)).toList(), null, 0);
    }

    /** One step later, with nothing new known. */
    DepthHistory unchanged() {
        return latest().map(this::with).orElse(this);
    }

    Optional<DepthSample> latest() {
        return samples.isEmpty() ? Optional.empty() : Optional.of(samples.get(samples.size() - 1));
    }

    boolean wasRefusedWithin(Duration time, long nowNanos) {
        return refusal != null && nowNanos - refusedAtNanos < time.toNanos();
    }

    /** The depth that many samples ago, or the oldest that is known. */
    long depthAgo(int steps) {
        return samples.isEmpty()
                ? 0
                : samples.get(Math.max(0, samples.size() - 1 - steps)).depth();
    }
}
