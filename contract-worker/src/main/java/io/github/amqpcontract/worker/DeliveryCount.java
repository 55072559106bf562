package io.github.amqpcontract.worker;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.History;

/**
 * A TypeScript worker retries at once on a quorum queue by requeueing, and takes the broker's count of deliveries for its
 * count of retries. On such a queue we do both too, so that the two kinds of worker spend one budget.
 */
final class DeliveryCount {
    private static final int BROKERS_LIMIT = 20;

    private final boolean shared;

    /** Half the delivery limit; the rest is for lost connections. Past it a copy carries the count on. */
    private final long mostRequeues;

    DeliveryCount(Topology topology, Queue queue) {
        this.shared = topology.isCompatibleWithTypeScript()
                && queue.type().equals("quorum")
                && queue.retry().maxRetries() > 0
                && queue.retry().delayAfter(1).isZero();
        this.mostRequeues =
                (queue.arguments().get("x-delivery-limit") instanceof Number limit ? limit.longValue() : BROKERS_LIMIT)
                        / 2;
    }

    /** The attempt that a job which has just arrived is at. */
    int attempt(Job job) {
        return (int) Math.min((long) job.attempt + requeues(job), Integer.MAX_VALUE);
    }

    boolean mayRequeue(Job job) {
        return shared && requeues(job) < mostRequeues;
    }

    /** On a first delivery, the header is whatever its producer copied. */
    private int requeues(Job job) {
        return shared && job.redelivered ? History.count(job.message, "x-delivery-count") : 0;
    }
}
