package io.github.amqpcontract;

import io.github.amqpcontract.wire.DelayLevels;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a message is to arrive: after a delay, or at a time. With neither, its sender gave null. */
record DueTime(@Nullable Duration delay, @Nullable Instant time) {
    /** How long it has to wait from now, which is zero or less if it is due. */
    Duration left(Instant now) {
        return time != null ? Duration.between(now, time) : Objects.requireNonNullElse(delay, Duration.ZERO);
    }

    Optional<String> problem(Route<?> route, Encoded envelope, Instant now) {
        if (delay == null && time == null) {
            return Optional.of("must not be null");
        }
        if (DelayLevels.of(route).isEmpty()) {
            return Optional.of("needs a route that says delayable(), from a second to 366 days");
        }
        Duration longest = route.longestDelay().orElseThrow();
        if (left(now).compareTo(longest) > 0) {
            return Optional.of("is " + left(now) + ", and the route is delayable by up to " + longest);
        }
        if (envelope.expiration().isPresent()) {
            return Optional.of("cannot go with an expiration, which would end the wait early");
        }
        return envelope.priority().isPresent()
                ? Optional.of("cannot go with a priority, which would hold up other waiting messages")
                : Optional.empty();
    }
}
