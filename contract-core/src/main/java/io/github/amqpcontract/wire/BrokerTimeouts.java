package io.github.amqpcontract.wire;

import java.time.Duration;

/** Timeouts that are built into RabbitMQ. */
public final class BrokerTimeouts {
    /** After this long, the broker answers in a quorum queue's place that it has no messages and no consumers. */
    public static final Duration QUORUM_COUNT = Duration.ofMillis(250);

    private BrokerTimeouts() {}
}
