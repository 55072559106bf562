package io.github.amqpcontract;

import java.util.List;
import java.util.Optional;

/**
 * What can be handled: a {@link Subscription} or a {@link Command}. Not for implementing.
 *
 * @param <T> the payload
 */
public interface Source<T> extends Part {
    Queue queue();

    /** The event or command whose messages it receives. */
    Route<T> route();

    Schema<T> schema();

    /** The bindings that lead from the route's exchange to the queue. */
    List<Binding> bindings();

    Optional<String> summary();

    Optional<String> description();
}
