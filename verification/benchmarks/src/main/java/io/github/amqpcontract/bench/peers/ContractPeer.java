package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** This library with these options and otherwise its defaults, which include declaring the topology at each start. */
public record ContractPeer(String name, UnaryOperator<ConsumeOptions<Order>> options) implements MessagingPeer {
    public static final ContractPeer DEFAULT = new ContractPeer("Ours", options -> options.concurrency(1));

    @Override
    public Sender connect(BenchEnvironment bench, OrderWorkload workload, int threads, int window) {
        Client client = Client.builder(workload.contract())
                .uri(bench.uri())
                .maxUnconfirmed(threads * window)
                .connect()
                .getOrThrow();
        return new Sender() {
            @Override
            public void send(Iterator<Order> orders) {
                if (window == 1) {
                    orders.forEachRemaining(
                            order -> client.publish(workload.orders(), order).getOrThrow());
                } else {
                    pipeline(client, workload, orders);
                }
            }

            @Override
            public void close() {
                client.close();
            }
        };
    }

    /** The client's bound holds this loop back. Every result is looked at, and none is kept for long. */
    static void pipeline(Client client, OrderWorkload workload, Iterator<Order> orders) {
        Deque<CompletableFuture<Result<Confirmed, ValidationError>>> pending = new ArrayDeque<>();
        while (orders.hasNext()) {
            pending.add(client.publishAsync(workload.orders(), orders.next()));
            while (!pending.isEmpty() && pending.element().isDone()) {
                pending.remove().join().getOrThrow();
            }
        }
        pending.forEach(result -> result.join().getOrThrow());
    }

    @Override
    public AutoCloseable consume(
            BenchEnvironment bench, OrderWorkload workload, int prefetch, Predicate<Order> handler) {
        return Worker.builder(workload.contract())
                .uri(bench.uri())
                .handle(
                        workload.orders(),
                        delivery -> handler.test(delivery.payload()) ? Result.ok() : Handler.retry("not yet"),
                        given -> options.apply(given.prefetch(prefetch)))
                .start()
                .getOrThrow();
    }
}
