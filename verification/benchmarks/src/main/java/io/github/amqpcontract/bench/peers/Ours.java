package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.bench.rig.Lab;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** This library with its defaults, which include declaring the topology at each start. */
public record Ours(String name) implements Peer {
    public static final Ours DEFAULT = new Ours("Ours");

    @Override
    public Sender connect(Lab lab, Shop shop, int threads, int window) {
        Client client = Client.builder(shop.contract())
                .uri(lab.uri())
                .maxUnconfirmed(threads * window)
                .connect()
                .getOrThrow();
        return new Sender() {
            @Override
            public void send(Iterator<Order> orders) {
                if (window == 1) {
                    orders.forEachRemaining(
                            order -> client.publish(shop.orders(), order).getOrThrow());
                } else {
                    pipeline(client, shop, orders);
                }
            }

            @Override
            public void close() {
                client.close();
            }
        };
    }

    /** The client's bound holds this loop back. Every result is looked at, and none is kept for long. */
    private static void pipeline(Client client, Shop shop, Iterator<Order> orders) {
        Deque<CompletableFuture<Result<Confirmed, ValidationError>>> pending = new ArrayDeque<>();
        while (orders.hasNext()) {
            pending.add(client.publishAsync(shop.orders(), orders.next()));
            while (!pending.isEmpty() && pending.element().isDone()) {
                pending.remove().join().getOrThrow();
            }
        }
        pending.forEach(result -> result.join().getOrThrow());
    }

    @Override
    public AutoCloseable consume(Lab lab, Shop shop, int prefetch, Predicate<Order> handler) {
        return Worker.builder(shop.contract())
                .uri(lab.uri())
                .handle(
                        shop.orders(),
                        delivery -> handler.test(delivery.payload()) ? Result.ok() : Handler.retry("not yet"),
                        options -> options.prefetch(prefetch).concurrency(1))
                .start()
                .getOrThrow();
    }
}
