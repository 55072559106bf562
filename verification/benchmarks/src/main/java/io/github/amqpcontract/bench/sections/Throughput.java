package io.github.amqpcontract.bench.sections;

import static io.github.amqpcontract.bench.sections.Trials.PREFETCH;
import static io.github.amqpcontract.bench.sections.Trials.WINDOW;
import static io.github.amqpcontract.bench.sections.Trials.each;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.bench.peers.Ours;
import io.github.amqpcontract.bench.peers.Peer;
import io.github.amqpcontract.bench.peers.Plain;
import io.github.amqpcontract.bench.peers.Shop;
import io.github.amqpcontract.bench.peers.Spring;
import io.github.amqpcontract.bench.rig.Comparison;
import io.github.amqpcontract.bench.rig.Lab;
import io.github.amqpcontract.bench.rig.Rounds.Size;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The sections that count messages a second. */
public final class Throughput {
    private static final List<Peer> THREE = List.of(Ours.DEFAULT, Plain.USUAL, Spring.DIRECT);
    private static final List<Peer> FOUR = List.of(Ours.DEFAULT, Plain.USUAL, Spring.DIRECT, Plain.HAND_TUNED);

    private static final Size FAST = new Size(40_000, 40_000);

    /** These follow a fast row, which has warmed up the same code. */
    private static final Size SLOW = new Size(40_000, 4_000);

    private static final Size ONE_BY_ONE = new Size(3_000, 500);

    private Throughput() {}

    public static void headline(Lab lab) throws Exception {
        lab.print("## Quorum queue");
        var trials = new Trials(lab, Shop.QUORUM);
        var table = new Comparison(lab);
        table.add("Publish, 1,000 unconfirmed", FAST, each(FOUR, peer -> trials.publish(peer, 1, WINDOW)));
        table.add("Publish, wait for each confirm", ONE_BY_ONE, each(THREE, peer -> trials.publish(peer, 1, 1)));
        table.add("Consume, prefetch 250", FAST, each(FOUR, peer -> trials.consume(peer, PREFETCH)));
        table.add("Consume, prefetch 10", SLOW, each(FOUR, peer -> trials.consume(peer, 10)));
        table.print("message");
        Path chart = lab.settings().chart();
        if (chart != null) {
            table.draw(chart);
        }
    }

    public static void classic(Lab lab) throws Exception {
        lab.print("## Classic queue");
        var trials = new Trials(lab, Shop.CLASSIC);
        var table = new Comparison(lab);
        var size = new Size(40_000, 40_000);
        table.add("Publish, 1,000 unconfirmed", size, each(FOUR, peer -> trials.publish(peer, 1, WINDOW)));
        table.add("Publish, wait for each confirm", ONE_BY_ONE, each(THREE, peer -> trials.publish(peer, 1, 1)));
        table.add("Consume, prefetch 250", size, each(FOUR, peer -> trials.consume(peer, PREFETCH)));
        table.print("message");
    }

    public static void threads(Lab lab) throws Exception {
        lab.print("## 16 publishing threads on one connection");
        var trials = new Trials(lab, Shop.QUORUM);
        var table = new Comparison(lab);
        table.add("64 unconfirmed each", new Size(40_000, 40_000), each(THREE, peer -> trials.publish(peer, 16, 64)));
        table.add("Wait for each confirm", new Size(10_000, 2_000), each(THREE, peer -> trials.publish(peer, 16, 1)));
        table.print("message");
    }

    public static void large(Lab lab) throws Exception {
        lab.print("## 64 KiB bodies");
        var trials = new Trials(lab, Shop.LARGE);
        var table = new Comparison(lab);
        var size = new Size(1_000, 1_000);
        table.add("Publish, 100 unconfirmed", size, each(THREE, peer -> trials.publish(peer, 1, 100)));
        table.add("Consume, prefetch 50", size, each(THREE, peer -> trials.consume(peer, 50)));
        table.print("message");
    }

    public static void retryStorm(Lab lab) throws Exception {
        lab.print("## Every message retried once");
        var immediate = new Trials(lab, Shop.QUORUM);
        var delayed = new Trials(
                lab,
                Shop.of(Queue.quorum("orders")
                        .retry(Retry.ttlBackoff().maxRetries(1).initialDelay(Duration.ofMillis(10)))));
        var table = new Comparison(lab);
        var size = new Size(10_000, 10_000);
        table.add(
                "At once",
                size,
                each(List.of(Ours.DEFAULT, Plain.COPYING, Plain.USUAL, Spring.DIRECT), immediate::retryOnce));
        table.add("After 10 ms in a wait queue", size, each(List.of(Ours.DEFAULT), delayed::retryOnce));
        table.print("message");
    }

    public static void springContainers(Lab lab) throws Exception {
        lab.print("## Spring's listener containers");
        var trials = new Trials(lab, Shop.QUORUM);
        var table = new Comparison(lab);
        table.add(
                "Consume, prefetch 250",
                new Size(40_000, 40_000),
                each(
                        List.of(Ours.DEFAULT, Spring.DIRECT, Spring.SIMPLE, Spring.GROUPING),
                        peer -> trials.consume(peer, PREFETCH)));
        table.print("message");
    }
}
