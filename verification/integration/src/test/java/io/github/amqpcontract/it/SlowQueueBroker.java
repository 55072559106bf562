package io.github.amqpcontract.it;

import io.github.amqpcontract.testkit.node.Cluster;
import java.util.List;

/** A broker for one test, on which a quorum queue can be stopped from answering. */
final class SlowQueueBroker implements AutoCloseable {
    private final Cluster cluster = Cluster.start(1, List.of());

    String uri() {
        return "amqp://127.0.0.1:" + cluster.nodes().get(0).port();
    }

    void suspend(String queue) {
        eval("sys:suspend('%2F_" + queue + "')");
    }

    void resume(String queue) {
        eval("sys:resume('%2F_" + queue + "')");
    }

    String eval(String expressions) {
        return cluster.nodes().get(0).eval(expressions);
    }

    @Override
    public void close() {
        cluster.close();
    }
}
