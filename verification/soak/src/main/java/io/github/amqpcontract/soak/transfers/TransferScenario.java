package io.github.amqpcontract.soak.transfers;

import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.check.TransferAuditor;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.CommonFaults;
import io.github.amqpcontract.soak.environment.FaultKind;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.soak.environment.SoakScenario;
import io.github.amqpcontract.soak.environment.WorkerOperations;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A process that debits, two dispatchers, and two workers of which one is active at a time. Only one dispatcher is ever killed, so
 * that the other's heap shows any leak.
 */
public final class TransferScenario implements SoakScenario {
    /** The bugs that can be planted in its processes. */
    public static final Set<PlantedBug> BUGS =
            Set.of(PlantedBug.NONE, PlantedBug.ACK_BEFORE_HANDLER, PlantedBug.OK_BEFORE_CONFIRM, PlantedBug.FORGET_IDS);

    private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(4);
    private static final List<String> QUEUES = List.of(TransferContract.CREDITS.name());

    private final SoakDatabase.RunningServer server;
    private final List<ChildProcess> tellers = new ArrayList<>();
    private final List<ChildProcess> dispatchers = new ArrayList<>();
    private final List<ChildProcess> workers = new ArrayList<>();
    private final int rate;

    /** Starts a private database server, which ends with this JVM at the latest. The rate is in transfers a second. */
    public TransferScenario(SoakDatabase database, int rate) {
        this.server = database.start();
        this.rate = rate;
    }

    @Override
    public void start(SoakEnvironment environment) throws IOException, SQLException {
        try (var pool = ConnectionPools.open(server.url(), 2);
                Connection connection = pool.getConnection()) {
            JdbcSchema.migrate(pool).getOrThrow();
            BankTables.create(connection);
        }
        String database = Files.writeString(environment.folder().resolve("database.url"), server.url())
                .toString();
        for (int i = 1; i <= 2; i++) {
            workers.add(environment.spawn("worker" + i, CreditWorker.class, database));
            dispatchers.add(environment.spawn("dispatcher" + i, DispatcherProcess.class, database));
        }
        tellers.add(environment.spawnWithoutBroker("tellers", DebitProcess.class, database, Integer.toString(rate)));
    }

    @Override
    public List<FaultKind> faults(SoakEnvironment environment) {
        List<FaultKind> all = new ArrayList<>(CommonFaults.of(environment, QUEUES));
        all.add(FaultKind.abrupt("worker-kill", 2, random -> activeWorker().killAndRestart()));
        all.add(CommonFaults.kill("dispatcher-kill", 3, dispatchers.subList(1, dispatchers.size())));
        all.addAll(server.faults());
        all.addAll(new WorkerOperations(workers).faults());
        return all;
    }

    @Override
    public SoakOutcome finish(SoakEnvironment environment) throws Exception {
        try (Connection connection = DriverManager.getConnection(server.url())) {
            stop(tellers);
            environment.await("the dispatchers to empty the outbox", DRAIN_PATIENCE, () -> isSent(connection));
            stop(dispatchers);
            environment.await("the workers to empty " + QUEUES, DRAIN_PATIENCE, () -> environment.areEmpty(QUEUES));
            stop(workers);
            return TransferAuditor.check(connection, environment.folder(), deadLetters(environment));
        } finally {
            server.close().run();
        }
    }

    private static long deadLetters(SoakEnvironment environment) throws Exception {
        try (var connection = environment.connectDirectly()) {
            return connection.createChannel().messageCount(QUEUES.get(0) + ".dlq");
        }
    }

    private ChildProcess activeWorker() {
        long lately = System.currentTimeMillis() - 1000;
        return workers.stream()
                .filter(worker -> worker.hasFlowedSince(CreditWorker.METER, lately))
                .findFirst()
                .orElse(workers.get(0));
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
