package io.github.amqpcontract.bench.sections;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.ArrivalCounter;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.RateComparison;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.bench.peers.SpringAmqpPeer;
import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** Inserting each order into PostgreSQL, one at a time and in batches. */
public final class BatchSection {
    private static final OrderWorkload SHOP = OrderWorkload.QUORUM;
    private static final int BATCH = 500;
    private static final Duration WAIT = Duration.ofMillis(100);

    private interface Inserter {
        AutoCloseable start(Consumer<List<Order>> insert);
    }

    private final BenchEnvironment bench;
    private final DataSource pool;

    private BatchSection(BenchEnvironment bench, DataSource pool) {
        this.bench = bench;
        this.pool = pool;
    }

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Batches into PostgreSQL");
        try (Postgres postgres = Postgres.start();
                HikariDataSource pool = Postgres.pool(postgres.newSchema() + "&reWriteBatchedInserts=true", 10)) {
            var section = new BatchSection(bench, pool);
            Map<String, Trial<RoundSample>> trials = new LinkedHashMap<>();
            trials.put("Ours, batches", section.trial(section::batches));
            trials.put(
                    "Spring, batches",
                    section.trial(insert -> SpringAmqpPeer.listenInBatches(bench, SHOP, BATCH, WAIT, insert)));
            trials.put("Ours, 10 single handlers", section.trial(section::singles));
            var table = new RateComparison(bench);
            table.add("Insert each order", new Size(20_000, 20_000), trials);
            table.print("message");
        }
    }

    private AutoCloseable batches(Consumer<List<Order>> insert) {
        BatchHandler<Order> handler = batch -> {
            insert.accept(batch.stream().map(Delivery::payload).toList());
            return Result.ok();
        };
        return Worker.builder(SHOP.contract())
                .uri(bench.uri())
                .handleBatch(SHOP.orders(), handler, options -> options.batch(BATCH, WAIT))
                .start()
                .getOrThrow();
    }

    private AutoCloseable singles(Consumer<List<Order>> insert) {
        Handler<Order> handler = delivery -> {
            insert.accept(List.of(delivery.payload()));
            return Result.ok();
        };
        return Worker.builder(SHOP.contract())
                .uri(bench.uri())
                .handle(SHOP.orders(), handler, options -> options.prefetch(250))
                .start()
                .getOrThrow();
    }

    private Trial<RoundSample> trial(Inserter inserter) {
        return messages -> {
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute(
                        "DROP TABLE IF EXISTS orders; CREATE TABLE orders (number integer PRIMARY KEY, total numeric)");
            }
            var arrivals = new ArrivalCounter(messages);
            try (var declared = bench.declare(SHOP.contract())) {
                new ThroughputTrials(bench, SHOP).fill(messages);
                return bench.measure(messages, () -> {
                    try (var consumer = inserter.start(orders -> insert(orders, arrivals))) {
                        arrivals.await();
                    }
                });
            }
        };
    }

    private void insert(List<Order> orders, ArrivalCounter arrivals) {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?, ?)")) {
            for (Order order : orders) {
                insert.setInt(1, order.number());
                insert.setBigDecimal(2, order.total());
                insert.addBatch();
            }
            insert.executeBatch();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        orders.forEach(order -> arrivals.add(order.number()));
    }
}
