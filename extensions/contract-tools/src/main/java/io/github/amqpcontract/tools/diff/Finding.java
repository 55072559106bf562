package io.github.amqpcontract.tools.diff;

import java.util.List;

/**
 * One change between two documents.
 *
 * @param affected who fails, such as {@code old consumers}
 * @param queues the queues on which they do, where the contract has them
 */
public record Finding(
        boolean breaking, String kind, String where, String description, List<String> affected, List<String> queues) {}
