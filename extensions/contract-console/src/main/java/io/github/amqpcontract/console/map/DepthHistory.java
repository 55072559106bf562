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
 * @param silences how many times in a row it has not known
 */
public record DepthHistory(
        List<DepthSample> samples, @Nullable String refusal, long refusedAtNanos, int silences) {
    public record DepthSample(long depth, int consumers, long askedAtNanos) {}

    static final DepthHistory EMPTY = new DepthHistory(List.of(), null, 0, 0);

    static final String MISSING = "missing";

    private static final int MAX_SAMPLES = 150;

    /** A busy quorum queue misses an answer now and then, which is no trouble. */
    private static final int TOLERATED_SILENCES = 2;

    static DepthHistory refused(String why, long nowNanos) {
        return new DepthHistory(List.of(), why, nowNanos, 0);
    }

    DepthHistory with(DepthSample sample) {
        int skipped = Math.max(0, samples.size() + 1 - MAX_SAMPLES);
        return new DepthHistory(
                Stream.concat(samples.stream().skip(skipped), Stream.of(sample)).toList(), null, 0, 0);
    }

    /** One step later, with nothing new known. */
    DepthHistory unchanged() {
        return latest().map(this::with).orElse(this);
    }

    /** One step later, at which the queue did not answer. */
    DepthHistory silent() {
        return new DepthHistory(unchanged().samples, null, 0, Math.min(silences, TOLERATED_SILENCES) + 1);
    }

    /** Why there are no figures to show. Empty if there are, or if the first are still to come. */
    Optional<String> problem() {
        return silences > TOLERATED_SILENCES ? Optional.of("no answer") : Optional.ofNullable(refusal);
    }

    boolean isMissing() {
        return MISSING.equals(refusal);
    }

    boolean isKnown() {
        return !samples.isEmpty() && problem().isEmpty();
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

    /** Whether it had a backlog and a consumer through that many steps, and the backlog never shrank. */
    boolean stoodStill(int steps) {
        if (samples.size() <= steps) {
            return false;
        }
        long before = 1;
        for (DepthSample sample : samples.subList(samples.size() - 1 - steps, samples.size())) {
            if (sample.consumers() == 0 || sample.depth() < before) {
                return false;
            }
            before = sample.depth();
        }
        return true;
    }
}
