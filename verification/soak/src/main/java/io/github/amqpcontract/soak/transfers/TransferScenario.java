package io.github.amqpcontract.soak.transfers;

import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.soak.check.Auditor;
import io.github.amqpcontract.soak.check.Tally;
import io.github.amqpcontract.soak.rig.Child;
import io.github.amqpcontract.soak.rig.Disruption;
import io.github.amqpcontract.soak.rig.Disruptions;
import io.github.amqpcontract.soak.rig.Plant;
import io.github.amqpcontract.soak.rig.Rig;
import io.github.amqpcontract.soak.rig.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Tellers, two dispatchers, and two workers of which one is active at a time. Only one dispatcher is ever killed, so
 * that the other's heap shows any leak.
 */
public final class TransferScenario implements Scenario {
    private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(4);
    private static final List<String> QUEUES = List.of(Transfers.CREDITS.name());

    /** Commits are as durable as by default. A short log is quick to replay after a crash. */
    private final Postgres postgres = Postgres.start("max_wal_size=64MB", "checkpoint_timeout=30s");

    private final String url = postgres.newSchema();
    private final List<Child> tellers = new ArrayList<>();
    private final List<Child> dispatchers = new ArrayList<>();
    private final List<Child> workers = new ArrayList<>();
    private final int rate;
    private final Plant plant;

    /** Starts a private PostgreSQL, which ends with this JVM at the latest. The rate is in transfers a second. */
    public TransferScenario(int rate, Plant plant) {
        this.rate = rate;
        this.plant = plant;
    }

    @Override
    public void start(Rig rig) throws IOException, SQLException {
        try (var pool = Postgres.pool(url, 2);
                Connection connection = pool.getConnection()) {
            JdbcSchema.migrate(pool).getOrThrow();
            Books.create(connection);
        }
        String database =
                Files.writeString(rig.folder().resolve("database.url"), url).toString();
        for (int i = 1; i <= 2; i++) {
            workers.add(rig.spawn("worker" + i, Bookkeeper.class, database, plant.name()));
            dispatchers.add(rig.spawn("dispatcher" + i, Dispatching.class, database, plant.name()));
        }
        rig.takeTurns(workers);
        rig.takeTurns(dispatchers);
        tellers.add(rig.spawnWithoutBroker("tellers", Tellers.class, database, Integer.toString(rate)));
    }

    @Override
    public List<Disruption> disruptions(Rig rig) {
        List<Disruption> all = new ArrayList<>(Disruptions.common(rig, QUEUES));
        all.add(new Disruption("worker-kill", 2, random -> activeWorker().killAndRestart()));
        all.add(Disruptions.kill("dispatcher-kill", 3, dispatchers.subList(1, dispatchers.size())));
        all.add(new Disruption("db-restart", 1, random -> restart(postgres::stop, random)));
        all.add(new Disruption("db-crash", 1, random -> restart(postgres::crash, random)));
        return all;
    }

    @Override
    public Tally finish(Rig rig) throws Exception {
        try (Connection connection = DriverManager.getConnection(url)) {
            stop(tellers);
            rig.await("the dispatchers to empty the outbox", DRAIN_PATIENCE, () -> isSent(connection));
            stop(dispatchers);
            rig.await("the workers to empty " + QUEUES, DRAIN_PATIENCE, () -> rig.areEmpty(QUEUES));
            stop(workers);
            return Auditor.check(connection, rig.folder(), !rig.areEmpty(List.of(QUEUES.get(0) + ".dlq")));
        } finally {
            postgres.close();
        }
    }

    private Child activeWorker() {
        long lately = System.currentTimeMillis() - 1000;
        return workers.stream()
                .filter(worker -> worker.hasFlowedSince(lately))
                .findFirst()
                .orElse(workers.get(0));
    }

    private void restart(Runnable end, Random random) throws InterruptedException {
        end.run();
        Thread.sleep(random.nextInt(1000));
        postgres.resume();
    }

    private static void stop(List<Child> children) throws IOException, InterruptedException {
        for (Child child : children) {
            child.stop();
        }
    }

    /** A parked row ends the wait too: it would never go out, and the audit finds its transfers lost. */
    private static boolean isSent(Connection connection) {
        try (var statement = connection.createStatement();
                var waiting =
                        statement.executeQuery("SELECT 1 FROM amqp_outbox WHERE status = 'pending' AND ordering_key"
                                + " NOT IN (SELECT ordering_key FROM amqp_outbox WHERE status = 'parked') LIMIT 1")) {
            return !waiting.next();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
