package io.github.amqpcontract.worker.settle;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.QueueTypes;

/**
 * How often a queue takes a message back before it dead-letters it. A quorum queue counts every return, whoever is to
 * blame, so the worker has to keep healthy messages away from that number.
 *
 * @param declared whether the queue's arguments state it; if not, RabbitMQ 4 applies its default and 3.10 none
 */
public record DeliveryLimit(int returns, boolean declared) {
    public static final DeliveryLimit NONE = new DeliveryLimit(Integer.MAX_VALUE, false);

    private static final DeliveryLimit BROKERS_DEFAULT = new DeliveryLimit(20, false);

    /** The limit of a queue with these arguments, as they are sent to the broker. */
    public static DeliveryLimit of(Queue declared) {
        if (!QueueTypes.isQuorum(declared)) {
            return NONE;
        }
        if (!(declared.arguments().get(Arguments.DELIVERY_LIMIT) instanceof Number limit)) {
            return BROKERS_DEFAULT;
        }
        return limit.longValue() < 0 || limit.longValue() >= Integer.MAX_VALUE
                ? NONE
                : new DeliveryLimit(limit.intValue(), true);
    }

    /** A message that has come back this often is finished before a worker stops, even behind a single active consumer. */
    public boolean isRising(int count) {
        return count >= Math.max(1, returns / 4);
    }

    /** A message that has come back this often is renewed, which is to replace it by a copy, or else is taken alone. */
    public boolean isNear(int count) {
        return count >= Math.max(1, returns / 2);
    }

    /** Retries may use half the limit. The rest is for lost connections. */
    public boolean allowsRequeue(int count) {
        return count < returns / 2;
    }
}
