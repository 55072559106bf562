package io.github.amqpcontract.bench.sections;

import static io.github.amqpcontract.bench.sections.ThroughputTrials.PREFETCH;
import static io.github.amqpcontract.bench.sections.ThroughputTrials.WINDOW;
import static io.github.amqpcontract.bench.sections.ThroughputTrials.each;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.RateComparison;
import io.github.amqpcontract.bench.peers.ClientPerThreadPeer;
import io.github.amqpcontract.bench.peers.ContractPeer;
import io.github.amqpcontract.bench.peers.MessagingPeer;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.bench.peers.PlainClientPeer;
import io.github.amqpcontract.bench.peers.SpringAmqpPeer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The sections that count messages a second. */
public final class ThroughputSections {
    private static final List<MessagingPeer> THREE =
            List.of(ContractPeer.DEFAULT, PlainClientPeer.USUAL, SpringAmqpPeer.DIRECT);
    private static final List<MessagingPeer> FOUR =
            List.of(ContractPeer.DEFAULT, PlainClientPeer.USUAL, SpringAmqpPeer.DIRECT, PlainClientPeer.HAND_TUNED);

    private static final Size FAST = new Size(40_000, 40_000);

    /** These follow a fast row, which has warmed up the same code. */
    private static final Size SLOW = new Size(40_000, 4_000);

    private static final Size ONE_BY_ONE = new Size(3_000, 500);

    private ThroughputSections() {}

    public static void headline(BenchEnvironment bench) throws Exception {
        bench.print("## Quorum queue");
        var trials = new ThroughputTrials(bench, OrderWorkload.QUORUM);
        var table = new RateComparison(bench);
        table.add("Publish, 1,000 unconfirmed", FAST, each(FOUR, peer -> trials.publish(peer, 1, WINDOW)));
        table.add("Publish, wait for each confirm", ONE_BY_ONE, each(THREE, peer -> trials.publish(peer, 1, 1)));
        table.add("Consume, prefetch 250", FAST, each(FOUR, peer -> trials.consume(peer, PREFETCH)));
        table.add("Consume, prefetch 10", SLOW, each(FOUR, peer -> trials.consume(peer, 10)));
        table.print("message");
        Path chart = bench.settings().chart();
        if (chart != null) {
            table.draw(chart);
        }
    }

    public static void classic(BenchEnvironment bench) throws Exception {
        bench.print("## Classic queue");
        var trials = new ThroughputTrials(bench, OrderWorkload.CLASSIC);
        var table = new RateComparison(bench);
        var size = new Size(40_000, 40_000);
        table.add("Publish, 1,000 unconfirmed", size, each(FOUR, peer -> trials.publish(peer, 1, WINDOW)));
        table.add("Publish, wait for each confirm", ONE_BY_ONE, each(THREE, peer -> trials.publish(peer, 1, 1)));
        table.add("Consume, prefetch 250", size, each(FOUR, peer -> trials.consume(peer, PREFETCH)));
        table.print("message");
    }

    public static void threads(BenchEnvironment bench) throws Exception {
        bench.print("## 16 publishing threads on one connection");
        var trials = new ThroughputTrials(bench, OrderWorkload.QUORUM);
        var table = new RateComparison(bench);
        var pipelining = each(THREE, peer -> trials.publish(peer, 16, 64));
        // These two show what the number of channels costs, apart from the library. One thread is the best case for one
        // channel.
        pipelining.put("Plain, one channel", trials.publish(PlainClientPeer.USUAL, 1, 16 * 64));
        pipelining.put(ClientPerThreadPeer.INSTANCE.name(), trials.publish(ClientPerThreadPeer.INSTANCE, 16, 64));
        table.add("64 unconfirmed each", new Size(40_000, 40_000), pipelining);
        table.add("Wait for each confirm", new Size(10_000, 2_000), each(THREE, peer -> trials.publish(peer, 16, 1)));
        table.print("message");
    }

    public static void large(BenchEnvironment bench) throws Exception {
        bench.print("## 64 KiB bodies");
        var trials = new ThroughputTrials(bench, OrderWorkload.LARGE);
        var table = new RateComparison(bench);
        var size = new Size(1_000, 1_000);
        table.add("Publish, 100 unconfirmed", size, each(THREE, peer -> trials.publish(peer, 1, 100)));
        table.add("Consume, prefetch 50", size, each(THREE, peer -> trials.consume(peer, 50)));
        table.print("message");
    }

    public static void retryStorm(BenchEnvironment bench) throws Exception {
        bench.print("## Every message retried once");
        var immediate = new ThroughputTrials(bench, OrderWorkload.QUORUM);
        var delayed = new ThroughputTrials(
                bench,
                OrderWorkload.of(Queue.quorum("orders")
                        .retry(Retry.ttlBackoff().maxRetries(1).initialDelay(Duration.ofMillis(10)))));
        var table = new RateComparison(bench);
        var size = new Size(10_000, 10_000);
        table.add(
                "At once",
                size,
                each(
                        List.of(
                                ContractPeer.DEFAULT,
                                PlainClientPeer.COPYING,
                                PlainClientPeer.USUAL,
                                SpringAmqpPeer.DIRECT),
                        immediate::retryOnce));
        table.add("After 10 ms in a wait queue", size, each(List.of(ContractPeer.DEFAULT), delayed::retryOnce));
        table.print("message");
    }

    public static void springContainers(BenchEnvironment bench) throws Exception {
        bench.print("## Spring's listener containers");
        var trials = new ThroughputTrials(bench, OrderWorkload.QUORUM);
        var table = new RateComparison(bench);
        table.add(
                "Consume, prefetch 250",
                new Size(40_000, 40_000),
                each(
                        List.of(
                                ContractPeer.DEFAULT,
                                SpringAmqpPeer.DIRECT,
                                SpringAmqpPeer.SIMPLE,
                                SpringAmqpPeer.GROUPING),
                        peer -> trials.consume(peer, PREFETCH)));
        table.print("message");
    }
}
