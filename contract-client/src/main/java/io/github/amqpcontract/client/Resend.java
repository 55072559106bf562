package io.github.amqpcontract.client;

import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.Resending;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.OptionProblems;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * When a client sends a failed message again, under the same id. All tries share the one {@code publishTimeout}. A
 * resent message can overtake or repeat others. Immutable.
 */
public final class Resend {
    private static final List<Reason> CURABLE =
            List.of(Reason.NACKED, Reason.UNROUTABLE, Reason.CONNECTION_LOST, Reason.TIMEOUT);

    private final List<Reason> reasons;
    private final int maxResends;
    private final Duration initialDelay;
    private final Duration maxDelay;

    private Resend(List<Reason> reasons, int maxResends, Duration initialDelay, Duration maxDelay) {
        this.reasons = reasons;
        this.maxResends = maxResends;
        this.initialDelay = initialDelay;
        this.maxDelay = maxDelay;
    }

    /**
     * Resends up to three times after these failures: any of {@code NACKED}, {@code UNROUTABLE}, {@code CONNECTION_LOST}
     * and {@code TIMEOUT}. With {@code TIMEOUT}, each try gets an equal share of the time that is left.
     */
    public static Resend on(Reason... reasons) {
        return new Resend(
                reasons == null ? List.of() : Arrays.asList(reasons.clone()),
                3,
                Duration.ofMillis(100),
                Duration.ofSeconds(2));
    }

    public Resend maxResends(int resends) {
        return new Resend(reasons, resends, initialDelay, maxDelay);
    }

    /** The waits between tries. They double with jitter; default 100 ms to 2 s. */
    public Resend backoff(Duration initial, Duration max) {
        return new Resend(reasons, maxResends, initial, max);
    }

    Resending resending() {
        return new Resending(
                reasons.stream()
                        .map(reason -> PublishOutcome.Kind.valueOf(reason.name()))
                        .collect(Collectors.toUnmodifiableSet()),
                maxResends,
                new Backoff(initialDelay, maxDelay));
    }

    boolean isSensible(OptionProblems problems) {
        return problems.require(
                        !reasons.isEmpty()
                                && reasons.stream().allMatch(given -> given != null && CURABLE.contains(given)),
                        "resend",
                        "is on " + reasons + ". Name one or more of " + CURABLE + ".")
                && problems.positive("resend.maxResends", maxResends)
                && problems.positive("resend.backoff", initialDelay)
                && problems.positive("resend.backoff", maxDelay);
    }
}
