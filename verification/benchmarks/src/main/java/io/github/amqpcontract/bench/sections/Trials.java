package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.Peer;
import io.github.amqpcontract.bench.peers.Plain;
import io.github.amqpcontract.bench.peers.Shop;
import io.github.amqpcontract.bench.rig.Arrivals;
import io.github.amqpcontract.bench.rig.Lab;
import io.github.amqpcontract.bench.rig.Parallel;
import io.github.amqpcontract.bench.rig.Rounds.Trial;
import io.github.amqpcontract.bench.rig.Sample;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The kinds of round. Each has a new queue, is timed from before connecting to after closing, and misses nothing. */
record Trials(Lab lab, Shop shop) {
    static final int WINDOW = 1_000;
    static final int PREFETCH = 250;

    static <R> Map<String, Trial<R>> each(List<Peer> peers, Function<Peer, Trial<R>> trial) {
        Map<String, Trial<R>> trials = new LinkedHashMap<>();
        peers.forEach(peer -> trials.put(peer.name(), trial.apply(peer)));
        return trials;
    }

    Trial<Sample> publish(Peer peer, int threads, int window) {
        return messages -> {
            try (var declared = lab.declare(shop.contract())) {
                Sample sample = lab.measure(messages, () -> send(peer, threads, window, messages));
                long depth = lab.depth(shop.orders().queue());
                if (depth != messages) {
                    throw new IllegalStateException(
                            peer.name() + " published " + messages + " messages, but the queue has " + depth + ".");
                }
                return sample;
            }
        };
    }

    Trial<Sample> consume(Peer peer, int prefetch) {
        return messages -> drain(peer, prefetch, messages, order -> true);
    }

    /** The handler fails each message the first time that it sees it. */
    Trial<Sample> retryOnce(Peer peer) {
        return messages -> {
            var tried = new Arrivals(messages);
            return drain(peer, PREFETCH, messages, order -> !tried.add(order.number()));
        };
    }

    /** A publisher and a consumer at once. Each number goes to {@code sending} and later to {@code handled}. */
    Sample flow(Peer peer, int messages, IntConsumer sending, IntConsumer handled) throws Exception {
        var arrivals = new Arrivals(messages);
        Predicate<Order> handler = order -> {
            handled.accept(order.number());
            arrivals.add(order.number());
            return true;
        };
        Iterator<Order> orders = IntStream.range(0, messages)
                .mapToObj(number -> {
                    sending.accept(number);
                    return shop.order(number);
                })
                .iterator();
        try (var declared = lab.declare(shop.contract())) {
            return lab.measure(messages, () -> {
                try (var consumer = peer.consume(lab, shop, PREFETCH, handler);
                        var sender = peer.connect(lab, shop, 1, WINDOW)) {
                    sender.send(orders);
                    arrivals.await();
                }
            });
        }
    }

    Trial<Sample> flatOut(Peer peer) {
        return messages -> flow(peer, messages, number -> {}, number -> {});
    }

    /** Every peer gets the same bytes to read. */
    private Sample drain(Peer peer, int prefetch, int messages, Predicate<Order> succeeds) throws Exception {
        var arrivals = new Arrivals(messages);
        Predicate<Order> handler = order -> {
            boolean done = succeeds.test(order);
            if (done) {
                arrivals.add(order.number());
            }
            return done;
        };
        try (var declared = lab.declare(shop.contract())) {
            send(Plain.HAND_TUNED, 1, shop.equals(Shop.LARGE) ? 100 : 5 * WINDOW, messages);
            Sample sample = lab.measure(messages, () -> {
                try (var consumer = peer.consume(lab, shop, prefetch, handler)) {
                    arrivals.await();
                }
            });
            long left = lab.depth(shop.orders().queue());
            if (left > 0) {
                System.err.println(peer.name() + " closed with " + left + " handled messages back on the queue.");
            }
            return sample;
        }
    }

    private void send(Peer peer, int threads, int window, int messages) throws Exception {
        try (var sender = peer.connect(lab, shop, threads, window)) {
            Parallel.run(
                    threads,
                    messages,
                    numbers -> sender.send(numbers.mapToObj(shop::order).iterator()));
        }
    }
}
