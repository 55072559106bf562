package io.github.amqpcontract;

/**
 * Something that a {@link Contract} is made of: an exchange, queue, binding, event, subscription, command or RPC.
 * Parts are immutable values, and declaring one never throws: {@link Contract#check()} reports the mistakes.
 *
 * <p>Not for implementing.
 */
public interface Part {}
