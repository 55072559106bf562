package io.github.amqpcontract;

import java.time.Duration;
import java.util.Optional;

/**
 * What can be published: an {@link Event}, a {@link Command} or an {@link ExternalCommand}. Not for implementing.
 *
 * @param <T> the payload
 */
public interface Route<T> extends Part {
    /** The exchange that its messages are published to. */
    Exchange exchange();

    /** The routing key as declared, with its placeholders. */
    String routingKey();

    Schema<T> schema();

    /** Whether a message that reaches no queue is still Ok. */
    boolean allowsUnrouted();

    /** The longest that one of its messages can be delayed, if it is {@code delayable}. */
    Optional<Duration> longestDelay();

    /** The component that chooses a message's partition, if it says {@code partitionedBy}. */
    Optional<String> partitionKey();

    Optional<String> summary();

    Optional<String> description();

    /** A message on this route. Its id is fixed from here on; the payload is validated when it is encoded. */
    Outgoing<T> message(T payload);
}
