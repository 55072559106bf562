package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.peers.Ours;
import io.github.amqpcontract.bench.peers.Peer;
import io.github.amqpcontract.bench.peers.Plain;
import io.github.amqpcontract.bench.peers.Shop;
import io.github.amqpcontract.bench.peers.Spring;
import io.github.amqpcontract.bench.rig.Lab;
import io.github.amqpcontract.bench.rig.Rounds;
import io.github.amqpcontract.bench.rig.Rounds.Size;
import io.github.amqpcontract.bench.rig.Rounds.Trial;
import io.github.amqpcontract.bench.rig.Sample;
import io.github.amqpcontract.bench.rig.Spread;
import io.github.amqpcontract.bench.rig.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The time from publish to handler, at half the rate that plain amqp-client can publish and consume at once. */
public final class Latency {
    private static final List<Peer> PEERS = List.of(Ours.DEFAULT, Plain.USUAL, Spring.DIRECT);
    private static final int MESSAGES = 20_000;

    private record Millis(double p50, double p99) {}

    private Latency() {}

    public static void run(Lab lab) throws Exception {
        lab.print("## From publish to handler");
        var trials = new Trials(lab, Shop.QUORUM);
        List<Sample> flatOut = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            flatOut.add(trials.flatOut(Plain.USUAL).run(lab.settings().scaled(2 * MESSAGES)));
        }
        double rate = Spread.of(flatOut, Sample::rate).median() / 2;

        var results = Rounds.interleave(
                lab,
                "Latency",
                new Size(MESSAGES, 2 * MESSAGES),
                Trials.each(PEERS, peer -> paced(trials, peer, rate)));
        var table = new Table(
                "At " + Table.number(rate) + " messages a second",
                List.of("p50, ms", "p99, ms", "p50 ÷ Plain", "p99 ÷ Plain"));
        List<Millis> plain = results.get(Plain.USUAL.name());
        results.forEach((peer, rounds) -> {
            Spread p50 = Spread.of(rounds, Millis::p50);
            Spread p99 = Spread.of(rounds, Millis::p99);
            table.row(
                    peer,
                    List.of(
                            p50,
                            p99,
                            plain == null
                                    ? ""
                                    : Table.ratio(
                                            p50.median(),
                                            Spread.of(plain, Millis::p50).median()),
                            plain == null
                                    ? ""
                                    : Table.ratio(
                                            p99.median(),
                                            Spread.of(plain, Millis::p99).median())));
        });
        lab.print(table);
    }

    /** A message's time runs from when it was due, so a publisher that falls behind cannot hide that. */
    private static Trial<Millis> paced(Trials trials, Peer peer, double rate) {
        return messages -> {
            var start = new AtomicLong();
            var nanos = new AtomicLongArray(messages);
            IntToLongFunction due = number -> start.get() + (long) (number * 1e9 / rate);
            trials.flow(
                    peer,
                    messages,
                    number -> {
                        if (number == 0) {
                            start.set(System.nanoTime());
                        }
                        parkUntil(due.applyAsLong(number));
                    },
                    number -> nanos.set(number, System.nanoTime() - due.applyAsLong(number)));
            long[] sorted =
                    IntStream.range(0, messages).mapToLong(nanos::get).sorted().toArray();
            return new Millis(sorted[messages / 2] / 1e6, sorted[(int) (messages * 0.99)] / 1e6);
        };
    }

    private static void parkUntil(long nanoTime) {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
