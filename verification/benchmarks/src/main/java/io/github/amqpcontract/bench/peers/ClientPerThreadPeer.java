package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.TopologyMode;
import java.util.Iterator;
import java.util.function.Predicate;

/** This library with a client, and so a channel, for each thread. They share one connection, and declare the topology once. */
public record ClientPerThreadPeer(String name) implements MessagingPeer {
    public static final ClientPerThreadPeer INSTANCE = new ClientPerThreadPeer("Ours, a client each");

    @Override
    public Sender connect(BenchEnvironment bench, OrderWorkload workload, int threads, int window) {
        Connections shared = Connections.builder().uri(bench.uri()).build();
        Client declaring = Client.builder(workload.contract())
                .connections(shared)
                .connect()
                .getOrThrow();
        return new Sender() {
            @Override
            public void send(Iterator<Order> orders) {
                try (Client own = Client.builder(workload.contract())
                        .connections(shared)
                        .topology(TopologyMode.NONE)
                        .maxUnconfirmed(window)
                        .connect()
                        .getOrThrow()) {
                    ContractPeer.pipeline(own, workload, orders);
                }
            }

            @Override
            public void close() {
                declaring.close();
            }
        };
    }

    @Override
    public AutoCloseable consume(
            BenchEnvironment bench, OrderWorkload workload, int prefetch, Predicate<Order> handler) {
        return ContractPeer.DEFAULT.consume(bench, workload, prefetch, handler);
    }
}
