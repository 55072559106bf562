package io.github.amqpcontract.soak.transfers;

import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.check.TransferAuditor;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.CommonFaults;
import io.github.amqpcontract.soak.environment.FaultKind;
import io.github.amqpcontract.soak.environment.PlantedBug;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.soak.environment.SoakScenario;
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
public final class TransferScenario implements SoakScenario {
    private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(4);
    private static final List<String> QUEUES = List.of(TransferContract.CREDITS.name());

    /** Commits are as durable as by default. A short log is quick to replay after a crash. */
    private final Postgres postgres = Postgres.start("max_wal_size=64MB", "checkpoint_timeout=30s");

    private final String url = postgres.newSchema();
    private final List<ChildProcess> tellers = new ArrayList<>();
    private final List<ChildProcess> dispatchers = new ArrayList<>();
    private final List<ChildProcess> workers = new ArrayList<>();
    private final int rate;
    private final PlantedBug plant;

    /** Starts a private PostgreSQL, which ends with this JVM at the latest. The rate is in transfers a second. */
    public TransferScenario(int rate, PlantedBug plant) {
        this.rate = rate;
        this.plant = plant;
    }

    @Override
    public void start(SoakEnvironment environment) throws IOException, SQLException {
        try (var pool = Postgres.pool(url, 2);
                Connection connection = pool.getConnection()) {
            JdbcSchema.migrate(pool).getOrThrow();
            BankTables.create(connection);
        }
        String database = Files.writeString(environment.folder().resolve("database.url"), url)
                .toString();
        for (int i = 1; i <= 2; i++) {
            workers.add(environment.spawn("worker" + i, CreditWorker.class, database, plant.name()));
            dispatchers.add(environment.spawn("dispatcher" + i, DispatcherProcess.class, database, plant.name()));
        }
        environment.takeTurns(workers);
        environment.takeTurns(dispatchers);
        tellers.add(environment.spawnWithoutBroker("tellers", DebitProcess.class, database, Integer.toString(rate)));
    }

    @Override
    public List<FaultKind> disruptions(SoakEnvironment environment) {
        List<FaultKind> all = new ArrayList<>(CommonFaults.common(environment, QUEUES));
        all.add(new FaultKind("worker-kill", 2, random -> activeWorker().killAndRestart()));
        all.add(CommonFaults.kill("dispatcher-kill", 3, dispatchers.subList(1, dispatchers.size())));
        all.add(new FaultKind("db-restart", 1, random -> restart(postgres::stop, random)));
        all.add(new FaultKind("db-crash", 1, random -> restart(postgres::crash, random)));
        return all;
    }

    @Override
    public SoakOutcome finish(SoakEnvironment environment) throws Exception {
        try (Connection connection = DriverManager.getConnection(url)) {
            stop(tellers);
            environment.await("the dispatchers to empty the outbox", DRAIN_PATIENCE, () -> isSent(connection));
            stop(dispatchers);
            environment.await("the workers to empty " + QUEUES, DRAIN_PATIENCE, () -> environment.areEmpty(QUEUES));
            stop(workers);
            return TransferAuditor.check(
                    connection, environment.folder(), !environment.areEmpty(List.of(QUEUES.get(0) + ".dlq")));
        } finally {
            postgres.close();
        }
    }

    private ChildProcess activeWorker() {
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

    private static void stop(List<ChildProcess> children) throws IOException, InterruptedException {
        for (ChildProcess child : children) {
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
