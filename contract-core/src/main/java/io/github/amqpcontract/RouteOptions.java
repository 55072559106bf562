package io.github.amqpcontract;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What any kind of route can say about time and order. A null that a user gave becomes a value that the check refuses. */
record RouteOptions(Optional<Duration> longestDelay, Optional<String> partitionKey) {
    static final RouteOptions NONE = new RouteOptions(Optional.empty(), Optional.empty());

    RouteOptions delayable(@Nullable Duration longest) {
        return new RouteOptions(Optional.of(Objects.requireNonNullElse(longest, Duration.ZERO)), partitionKey);
    }

    RouteOptions partitionedBy(@Nullable String component) {
        return new RouteOptions(longestDelay, Optional.of(Objects.toString(component, "")));
    }
}
