package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.measure.AlternatingRounds;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.ContractPeer;
import io.github.amqpcontract.bench.peers.MessagingPeer;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.bench.peers.PlainClientPeer;
import io.github.amqpcontract.bench.peers.SpringAmqpPeer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The time from publish to handler, at half the rate that plain amqp-client can publish and consume at once. */
public final class LatencySection {
    private static final List<MessagingPeer> PEERS =
            List.of(ContractPeer.DEFAULT, PlainClientPeer.USUAL, SpringAmqpPeer.DIRECT);
    private static final int MESSAGES = 20_000;

    private record Millis(double p50, double p99) {}

    private LatencySection() {}

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## From publish to handler");
        var trials = new ThroughputTrials(bench, OrderWorkload.QUORUM);
        List<RoundSample> flatOut = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            flatOut.add(
                    trials.flatOut(PlainClientPeer.USUAL).run(bench.settings().scaled(2 * MESSAGES)));
        }
        double rate = MedianAndRange.of(flatOut, RoundSample::rate).median() / 2;

        var results = AlternatingRounds.interleave(
                bench,
                "Latency",
                new Size(MESSAGES, 2 * MESSAGES),
                ThroughputTrials.each(PEERS, peer -> paced(trials, peer, rate)));
        var table = new MarkdownTable(
                "At " + MarkdownTable.number(rate) + " messages a second",
                List.of("p50, ms", "p99, ms", "p50 ÷ Plain", "p99 ÷ Plain"));
        List<Millis> plain = results.get(PlainClientPeer.USUAL.name());
        results.forEach((peer, rounds) -> {
            MedianAndRange p50 = MedianAndRange.of(rounds, Millis::p50);
            MedianAndRange p99 = MedianAndRange.of(rounds, Millis::p99);
            table.row(
                    peer,
                    List.of(
                            p50,
                            p99,
                            plain == null
                                    ? ""
                                    : MarkdownTable.ratio(
                                            p50.median(),
                                            MedianAndRange.of(plain, Millis::p50)
                                                    .median()),
                            plain == null
                                    ? ""
                                    : MarkdownTable.ratio(
                                            p99.median(),
                                            MedianAndRange.of(plain, Millis::p99)
                                                    .median())));
        });
        bench.print(table);
    }

    /** A message's time runs from when it was due, so a publisher that falls behind cannot hide that. */
    private static Trial<Millis> paced(ThroughputTrials trials, MessagingPeer peer, double rate) {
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
