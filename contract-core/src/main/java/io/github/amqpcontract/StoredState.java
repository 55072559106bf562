package io.github.amqpcontract;

/**
 * Values that outlive a deploy outside the broker, such as the states of a workflow. In a contract it declares nothing,
 * but its schema is exported, so that {@code diff} fails a build that could not read what is stored. Not for implementing.
 */
public interface StoredState extends Part {

    /** The name under which the values are stored. */
    String name();

    Schema<?> schema();
}
