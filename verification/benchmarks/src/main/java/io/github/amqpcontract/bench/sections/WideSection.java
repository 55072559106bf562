package io.github.amqpcontract.bench.sections;

import static io.github.amqpcontract.bench.sections.ThroughputTrials.PREFETCH;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.ArrivalCounter;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.RatioTable;
import io.github.amqpcontract.bench.measure.Rivals;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.ContractPeer;
import io.github.amqpcontract.bench.peers.MeteredBootService;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.bench.peers.PlainClientPeer;
import io.github.amqpcontract.bench.peers.ShopDatabase;
import io.github.amqpcontract.databases.MySqlProduct;
import io.github.amqpcontract.databases.MySqlServer;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Features beyond the floors, each beside what a service would do without it. */
public final class WideSection {
    private static final Size SIZE = new Size(30_000, 20_000);
    private static final String INBOX = "MySQL: inbox, 10 handlers";
    private static final String ADD = "MySQL: keyed outbox.add, 8 threads";
    private static final String FLOW = "MySQL: commit to handler, 8 threads";

    private final BenchEnvironment bench;
    private final RatioTable table;

    private WideSection(BenchEnvironment bench) {
        this.bench = bench;
        this.table = new RatioTable(bench);
    }

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Other features");
        var section = new WideSection(bench);
        section.boot();
        section.streams();
        section.delays();
        section.batches();
        new BodyTrials(bench).addTo(section.table);
        section.mySql();
        section.table.print();
    }

    private void boot() throws Exception {
        table.add(
                "Boot with Micrometer: consume",
                SIZE,
                Rivals.ours(onceStarted(handler -> MeteredBootService.ours(bench, PREFETCH, handler)))
                        .and(
                                "@RabbitListener",
                                onceStarted(handler -> MeteredBootService.spring(bench, PREFETCH, handler))));
    }

    /** Leaves the application's start out of the time, by holding its handler back until then. */
    private Trial<RoundSample> onceStarted(ThroughputTrials.Consuming service) {
        return messages -> {
            var arrivals = new ArrivalCounter(messages);
            var started = new CompletableFuture<Boolean>();
            try (var declared = bench.declare(OrderWorkload.QUORUM.contract())) {
                new ThroughputTrials(bench, OrderWorkload.QUORUM).fill(messages);
                try (var running = service.start(order -> {
                    boolean handled = started.join();
                    arrivals.add(order.number());
                    return handled;
                })) {
                    return bench.measure(messages, () -> {
                        started.complete(true);
                        arrivals.await();
                    });
                }
            }
        };
    }

    private void streams() throws Exception {
        var stream = new ThroughputTrials(bench, OrderWorkload.of(Queue.stream("orders")));
        table.add(
                "Read a stream",
                new Size(60_000, 20_000),
                Rivals.ours(stream.consume(ContractPeer.DEFAULT, PREFETCH))
                        .and("Plain", stream.consume(PlainClientPeer.USUAL, PREFETCH)));
    }

    private void delays() throws Exception {
        table.add("Publish with a delay of hours", new Size(10_000, 5_000), new DelayTrials(bench).rivals());
    }

    private void batches() throws Exception {
        table.add(
                "Batches of 100 from 8 partitions",
                SIZE,
                Rivals.ours(inBatches(OrderWorkload.PARTITIONED))
                        .and("One queue", inBatches(OrderWorkload.QUORUM.byCustomer())));
    }

    /** The last batches are not full, so a long wait for them would be much of a round. */
    private Trial<RoundSample> inBatches(OrderWorkload workload) {
        return new ThroughputTrials(bench, workload)
                .consume(handler -> Worker.builder(workload.contract())
                        .uri(bench.uri())
                        .handleBatch(
                                workload.orders(),
                                batch -> batch.stream().map(Delivery::payload).allMatch(handler)
                                        ? Result.ok()
                                        : Handler.retry("not yet"),
                                options -> options.batch(100, Duration.ofMillis(20)))
                        .start()
                        .getOrThrow());
    }

    private void mySql() throws Exception {
        if (Stream.of(INBOX, ADD, FLOW).noneMatch(bench.settings()::wantsRow)) {
            return;
        }
        try (MySqlServer server = MySqlServer.start(MySqlProduct.MYSQL);
                var database = new ShopDatabase(server.newDatabase(MySqlProduct.MYSQL))) {
            var trials = new TransactionTrials(bench, database);
            var size = new Size(2_000, 2_000);
            table.add(INBOX, size, trials.inbox());
            table.add(ADD, size, trials.keyedAdd());
            table.add(FLOW, new Size(1_000, 1_000), trials.commitToHandler());
        }
    }
}
