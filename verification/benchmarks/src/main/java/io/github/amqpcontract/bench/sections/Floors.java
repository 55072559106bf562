package io.github.amqpcontract.bench.sections;

import static io.github.amqpcontract.bench.sections.ThroughputTrials.PREFETCH;

import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.RatioTable;
import io.github.amqpcontract.bench.measure.Rivals;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.ContractPeer;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.bench.peers.PlainClientPeer;
import io.github.amqpcontract.bench.peers.ShopDatabase;
import io.github.amqpcontract.bench.peers.SpringAmqpPeer;
import io.github.amqpcontract.postgres.Postgres;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hibernate.validator.HibernateValidator;

/** The ratios that this library should keep, each beside its floor. Those of the codec have a section of their own. */
public final class Floors {
    private static final Size SMALL = new Size(40_000, 20_000);
    private static final String INBOX = "Inbox, 10 handlers";
    private static final String ADD = "Keyed outbox.add, 8 threads";
    private static final String FLOW = "Commit to handler, 8 threads";

    private final BenchEnvironment bench;
    private final RatioTable table;
    private final ThroughputTrials quorum;
    private final Validator validator = Validation.byProvider(HibernateValidator.class)
            .configure()
            .buildValidatorFactory()
            .getValidator();

    private Floors(BenchEnvironment bench) {
        this.bench = bench;
        this.table = new RatioTable(bench);
        this.quorum = new ThroughputTrials(bench, OrderWorkload.QUORUM);
    }

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Floors");
        var floors = new Floors(bench);
        floors.consuming();
        floors.ordering();
        floors.calling();
        floors.publishing();
        floors.transactions();
        floors.table.add("Start to the first message", 1.0, StartupSection.ONCE, StartupSection.rivals(bench));
        floors.table.print();
    }

    private void consuming() throws Exception {
        table.add(
                "Consume, prefetch 250",
                2.0,
                SMALL,
                Rivals.ours(quorum.consume(ContractPeer.DEFAULT, PREFETCH))
                        .and("Spring", quorum.consume(SpringAmqpPeer.DIRECT, PREFETCH))
                        .and("Hand-tuned", quorum.consume(PlainClientPeer.HAND_TUNED, PREFETCH))
                        .and("Hand-tuned, validating", quorum.consume(this::handTunedAndValidating)));
        var large = new ThroughputTrials(bench, OrderWorkload.LARGE);
        table.add(
                "Consume 64 KiB",
                1.2,
                new Size(1_000, 500),
                Rivals.ours(large.consume(ContractPeer.DEFAULT, 50))
                        .and("Plain", large.consume(PlainClientPeer.USUAL, 50)));
    }

    private AutoCloseable handTunedAndValidating(Predicate<Order> handler) throws Exception {
        return PlainClientPeer.HAND_TUNED.consume(
                bench,
                OrderWorkload.QUORUM,
                PREFETCH,
                order -> validator.validate(order).isEmpty() && handler.test(order));
    }

    /** With the default concurrency, and 1,000 keys. */
    private void ordering() throws Exception {
        var unordered = new ContractPeer("No order", options -> options);
        var ordered = new ContractPeer("Ours", options -> options.orderedBy(Order::customer));
        table.add(
                "Consume with orderedBy",
                0.9,
                SMALL,
                Rivals.ours(quorum.consume(ordered, PREFETCH)).and("No order", quorum.consume(unordered, PREFETCH)));
        var whole = new ThroughputTrials(bench, OrderWorkload.QUORUM.byCustomer());
        var split = new ThroughputTrials(bench, OrderWorkload.PARTITIONED);
        table.add(
                "Consume from 8 partitions",
                0.8,
                SMALL,
                Rivals.ours(split.consume(unordered, PREFETCH))
                        .and("One queue", whole.consume(unordered, PREFETCH))
                        .and("One queue, no partition key", quorum.consume(unordered, PREFETCH))
                        .and("Hand-tuned, 8 partitions", split.consume(PlainClientPeer.HAND_TUNED, PREFETCH)));
    }

    private void calling() throws Exception {
        table.add("RPC, 16 callers", 1.2, new Size(8_000, 8_000), RoundTrips.rivals(bench, 16));
        table.add("RPC, one caller", 1.2, new Size(2_000, 500), RoundTrips.rivals(bench, 1));
    }

    private void publishing() throws Exception {
        Trial<RoundSample> ours = quorum.publish(ContractPeer.DEFAULT, 16, 64);
        table.add(
                "16 pipelining threads",
                1.0,
                SMALL,
                Rivals.ours(ours)
                        .and("Plain", quorum.publish(PlainClientPeer.USUAL, 16, 64))
                        .and("Hand-tuned, one channel", quorum.publish(PlainClientPeer.HAND_TUNED, 1, 16 * 64))
                        .and("Ours, soft limit 512", messages -> {
                            try (var raised = bench.configure("quorum_commands_soft_limit", 512)) {
                                return ours.run(messages);
                            }
                        }));
    }

    private void transactions() throws Exception {
        if (Stream.of(INBOX, ADD, FLOW).noneMatch(bench.settings()::wantsRow)) {
            return;
        }
        try (Postgres postgres = Postgres.start();
                var database = new ShopDatabase(postgres.newSchema())) {
            var trials = new TransactionTrials(bench, database);
            table.add(INBOX, 0.95, TransactionTrials.SIZE, trials.inbox());
            table.add(ADD, 0.85, TransactionTrials.SIZE, trials.keyedAdd());
            table.add(FLOW, 2.0, new Size(2_500, 2_500), trials.commitToHandler());
        }
    }
}
