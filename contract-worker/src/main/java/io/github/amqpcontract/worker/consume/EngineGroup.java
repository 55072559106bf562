package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.StartGate;

/** What the engines of one queue's partitions share: a start gate, and so a lock and a clock. Other queues have a group of one. */
final class EngineGroup {
    final StartGate gate;

    private final long origin = System.nanoTime();

    EngineGroup(ConsumePolicy policy, int engines) {
        this.gate = new StartGate(policy, engines > 1);
    }

    long now() {
        return System.nanoTime() - origin;
    }
}
