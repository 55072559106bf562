package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.ArrivalCounter;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.ParallelWork;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.ContractPeer;
import io.github.amqpcontract.bench.peers.MessagingPeer;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The kinds of round. Each has a new queue, is timed from before connecting, and misses nothing. */
record ThroughputTrials(BenchEnvironment bench, OrderWorkload workload) {
    static final int WINDOW = 1_000;
    static final int PREFETCH = 250;

    static <R> Map<String, Trial<R>> each(List<MessagingPeer> peers, Function<MessagingPeer, Trial<R>> trial) {
        Map<String, Trial<R>> trials = new LinkedHashMap<>();
        peers.forEach(peer -> trials.put(peer.name(), trial.apply(peer)));
        return trials;
    }

    Trial<RoundSample> publish(MessagingPeer peer, int threads, int window) {
        return messages -> {
            try (var declared = bench.declare(workload.contract())) {
                RoundSample sample = bench.measure(messages, () -> send(peer, threads, window, messages));
                long depth = bench.depth(workload.orders().queue());
                if (depth != messages) {
                    throw new IllegalStateException(
                            peer.name() + " published " + messages + " messages, but the queue has " + depth + ".");
                }
                return sample;
            }
        };
    }

    Trial<RoundSample> consume(MessagingPeer peer, int prefetch) {
        return messages -> drain(handler -> peer.consume(bench, workload, prefetch, handler), messages, order -> true);
    }

    /** Starts to handle the workload's queue. The handler is to be told of each order once the work on it is done. */
    @FunctionalInterface
    interface Consuming {
        AutoCloseable start(Predicate<Order> handler) throws Exception;
    }

    Trial<RoundSample> consume(Consuming peer) {
        return messages -> drain(peer, messages, order -> true);
    }

    /** The handler fails each message the first time that it sees it. */
    Trial<RoundSample> retryOnce(MessagingPeer peer) {
        return messages -> {
            var tried = new ArrivalCounter(messages);
            return drain(
                    handler -> peer.consume(bench, workload, PREFETCH, handler),
                    messages,
                    order -> !tried.add(order.number()));
        };
    }

    /** A publisher and a consumer at once. Each number goes to {@code sending} and later to {@code handled}. */
    RoundSample flow(MessagingPeer peer, int messages, IntConsumer sending, IntConsumer handled) throws Exception {
        var arrivals = new ArrivalCounter(messages);
        Predicate<Order> handler = order -> {
            handled.accept(order.number());
            arrivals.add(order.number());
            return true;
        };
        Iterator<Order> orders = IntStream.range(0, messages)
                .mapToObj(number -> {
                    sending.accept(number);
                    return workload.order(number);
                })
                .iterator();
        try (var declared = bench.declare(workload.contract())) {
            return bench.measure(messages, () -> {
                try (var consumer = peer.consume(bench, workload, PREFETCH, handler);
                        var sender = peer.connect(bench, workload, 1, WINDOW)) {
                    sender.send(orders);
                    arrivals.await();
                }
            });
        }
    }

    Trial<RoundSample> flatOut(MessagingPeer peer) {
        return messages -> flow(peer, messages, number -> {}, number -> {});
    }

    /** Every peer gets the same bytes to read. The time ends with the last handler, since closing costs the same for any backlog. */
    private RoundSample drain(Consuming peer, int messages, Predicate<Order> succeeds) throws Exception {
        var arrivals = new ArrivalCounter(messages);
        Predicate<Order> handler = order -> {
            boolean done = succeeds.test(order);
            if (done) {
                arrivals.add(order.number());
            }
            return done;
        };
        try (var declared = bench.declare(workload.contract())) {
            fill(messages);
            var consumer = new AtomicReference<AutoCloseable>(() -> {});
            RoundSample sample;
            try (AutoCloseable stop =
                    () -> Objects.requireNonNull(consumer.get()).close()) {
                sample = bench.measure(messages, () -> {
                    consumer.set(peer.start(handler));
                    arrivals.await();
                });
            }
            long left = bench.depth(workload.orders().queue());
            if (left > 0 && !workload.orders().queue().isStream()) {
                System.err.println("A consumer closed with " + left + " handled messages back on the queue.");
            }
            return sample;
        }
    }

    void fill(int messages) throws Exception {
        send(ContractPeer.DEFAULT, 1, workload.lines().size() > 100 ? 100 : 5 * WINDOW, messages);
    }

    private void send(MessagingPeer peer, int threads, int window, int messages) throws Exception {
        try (var sender = peer.connect(bench, workload, threads, window)) {
            ParallelWork.run(
                    threads,
                    messages,
                    numbers -> sender.send(numbers.mapToObj(workload::order).iterator()));
        }
    }
}
