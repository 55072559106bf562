package io.github.amqpcontract.worker.settle;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.QueueTypes;

/**
 * How often a queue takes a message back before it dead-letters it. A quorum queue counts every return, whoever is to
 * blame. A new queue's limit is out of ordinary reach, but on any other the worker has to keep healthy messages away from it.
 * A message that has come back more often than this shows that the real limit is higher.
 */
public record DeliveryLimit(int returns) {
    public static final DeliveryLimit NONE = new DeliveryLimit(Integer.MAX_VALUE);

    /**
     * The limit to reckon with until the broker has shown the real one. With no argument RabbitMQ 4 applies 20, and a queue
     * that should have our backstop may have been declared with 20 before.
     */
    public static DeliveryLimit of(Queue declared) {
        if (!QueueTypes.isQuorum(declared)) {
            return NONE;
        }
        return declared.arguments().get(Arguments.DELIVERY_LIMIT) instanceof Number limit
                        && limit.longValue() != BrokerQueues.BACKSTOP
                ? exactly(limit.longValue())
                : exactly(BrokerQueues.EARLIER_LIMIT);
    }

    public static DeliveryLimit exactly(long limit) {
        return limit < 0 || limit >= Integer.MAX_VALUE ? NONE : new DeliveryLimit((int) limit);
    }

    /** How many more returns a message survives that has come back this often. */
    public int left(int count) {
        return count > returns ? Integer.MAX_VALUE : returns - count;
    }

    /** A message that has come back this often is finished or renewed before a worker stops. */
    public boolean isRising(int count) {
        return count >= Math.max(1, returns / 4) && count <= returns;
    }

    /** A message that has come back this often is renewed as it arrives, which is to replace it by a copy. */
    public boolean isNear(int count) {
        return count >= Math.max(1, returns / 2) && count <= returns;
    }
}
