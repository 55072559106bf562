package io.github.amqpcontract.bench.sections;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.github.amqpcontract.bench.measure.AlternatingRounds;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.ContractPeer;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.postgres.Postgres;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** How fast one dispatcher, with its defaults, drains a small table and a large one. */
public final class OutboxDrain {
    private static final OrderWorkload SHOP = OrderWorkload.QUORUM;
    private static final Size SIZE = new Size(100_000, 10_000);
    private static final String DIRECT = "Direct publish, 1,000 unconfirmed";

    private final BenchEnvironment bench;
    private final Postgres postgres;

    private OutboxDrain(BenchEnvironment bench, Postgres postgres) {
        this.bench = bench;
        this.postgres = postgres;
    }

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Outbox");
        try (Postgres postgres = Postgres.start()) {
            var section = new OutboxDrain(bench, postgres);
            bench.print(String.format(
                    Locale.ROOT,
                    "One dispatcher sends the first %,d pending rows to a quorum queue. The table is vacuumed beforehand,"
                            + " and nothing is added or pruned meanwhile. PostgreSQL %s has its default settings.",
                    bench.settings().scaled(SIZE.messages()),
                    OutboxTable.serverVersion(postgres)));
            section.compare("No ordering key", 0);
            section.compare("1,000 ordering keys", 1_000);
            section.compare("A key for each row", Integer.MAX_VALUE);
        }
    }

    private void compare(String title, int keys) throws Exception {
        int rows = bench.settings().scaled(SIZE.messages());
        String small = String.format(Locale.ROOT, "%,d rows, all pending", rows);
        String large = String.format(Locale.ROOT, "%,d rows, ", 10 * rows);
        Map<String, Trial<RoundSample>> trials = new LinkedHashMap<>();
        trials.put(DIRECT, new ThroughputTrials(bench, SHOP).publish(ContractPeer.DEFAULT, 1, ThroughputTrials.WINDOW));
        trials.put(small, messages -> drain(messages, 0, messages, keys));
        trials.put(large + "all pending", messages -> drain(messages, 0, 10 * messages, keys));
        trials.put(large + "nine in ten sent", messages -> drain(messages, 9 * messages, messages, keys));

        Map<String, MedianAndRange> rates = new LinkedHashMap<>();
        AlternatingRounds.interleave(bench, title, SIZE, trials)
                .forEach((name, rounds) -> rates.put(name, MedianAndRange.of(rounds, RoundSample::rate)));
        var table = new MarkdownTable(title, List.of("Messages a second", "÷ direct", "÷ small table"));
        rates.forEach((name, rate) -> table.row(
                name, List.of(rate, ratio(rate, rates, DIRECT), name.equals(DIRECT) ? "" : ratio(rate, rates, small))));
        if (!rates.isEmpty()) {
            bench.print(table);
        }
    }

    private static String ratio(MedianAndRange rate, Map<String, MedianAndRange> rates, String to) {
        MedianAndRange other = rates.get(to);
        return other == null ? "" : MarkdownTable.ratio(rate.median(), other.median());
    }

    /** Timed from before connecting until the rows are marked and all is closed. */
    private RoundSample drain(int messages, int sent, int pending, int keys) throws Exception {
        try (var declared = bench.declare(SHOP.contract());
                var table = new OutboxTable(postgres)) {
            table.fill(SHOP.orders().message(SHOP.order(0)), sent, pending, keys);
            RoundSample sample = bench.measure(messages, () -> dispatch(table.outbox(), messages));
            long marked = pending - table.outbox().backlog().getOrThrow().pending();
            long depth = bench.depth(SHOP.orders().queue());
            if (marked < messages || depth != marked) {
                throw new IllegalStateException("The dispatcher was to send " + messages + " rows. It marked " + marked
                        + ", and the queue has " + depth + ".");
            }
            return sample;
        }
    }

    private void dispatch(Outbox outbox, int messages) throws InterruptedException {
        var unanswered = new CountDownLatch(messages);
        try (Client client = Client.builder(SHOP.contract())
                        .uri(bench.uri())
                        .interceptPublish((message, next) ->
                                next.apply(message).whenComplete((result, thrown) -> unanswered.countDown()))
                        .connect()
                        .getOrThrow();
                OutboxDispatcher dispatcher = outbox.dispatcher(client).start().getOrThrow()) {
            if (!unanswered.await(10, MINUTES)) {
                throw new IllegalStateException("The dispatcher is stuck: " + dispatcher.health());
            }
        }
    }
}
