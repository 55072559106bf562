package io.github.amqpcontract.soak.workflows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.CommonFaults;
import io.github.amqpcontract.soak.environment.FaultKind;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.soak.environment.SoakScenario;
import io.github.amqpcontract.soak.environment.WorkerOperations;
import io.github.amqpcontract.soak.transfers.SoakDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A process that books, two that take steps and do tasks, and two that fire timeouts and dispatch. */
public final class TripScenario implements SoakScenario {
    /** The bugs that can be planted in its processes. */
    public static final Set<PlantedBug> BUGS = Set.of(PlantedBug.NONE, PlantedBug.FORGET_IDS);

    private static final int MESSAGES_A_TRIP = 9;
    private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(4);
    private static final List<String> QUEUES =
            TripContract.QUEUES.stream().map(Queue::name).toList();

    /** It is 0 while anything is unsent or has a timeout to come, and otherwise changes with each message that is added. */
    private static final String MARK_OF_REST = "SELECT CASE WHEN EXISTS (SELECT 1 FROM amqp_outbox_scheduled)"
            + " OR EXISTS (SELECT 1 FROM amqp_outbox WHERE status = 'pending')"
            + " OR EXISTS (SELECT 1 FROM amqp_workflow WHERE NOT ended AND due_at IS NOT NULL)"
            + " THEN 0 ELSE (SELECT COUNT(*) FROM amqp_outbox) END";

    private final SoakDatabase.RunningServer server;
    private final int rate;
    private final List<ChildProcess> bookers = new ArrayList<>();
    private final List<ChildProcess> workers = new ArrayList<>();
    private final List<ChildProcess> runners = new ArrayList<>();

    /** Starts a private database server, which ends with this JVM at the latest. The rate is in messages a second. */
    public TripScenario(SoakDatabase database, int rate) {
        this.server = database.start();
        this.rate = rate;
    }

    @Override
    public void start(SoakEnvironment environment) throws IOException, SQLException {
        try (var pool = ConnectionPools.open(server.url(), 1)) {
            JdbcSchema.migrate(pool).getOrThrow();
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE effect (trip bigint, what varchar(20))");
            }
        }
        Path url = Files.writeString(environment.folder().resolve("database.url"), server.url());
        for (int i = 1; i <= 2; i++) {
            workers.add(environment.spawn("worker" + i, TripWorker.class, url.toString()));
            runners.add(environment.spawn("runner" + i, TripRunnerProcess.class, url.toString()));
        }
        bookers.add(environment.spawn("booker", TripBooker.class, Integer.toString(rate / MESSAGES_A_TRIP)));
    }

    @Override
    public List<FaultKind> faults(SoakEnvironment environment) {
        List<FaultKind> all = new ArrayList<>(CommonFaults.of(environment, QUEUES));
        all.add(CommonFaults.kill("worker-kill", 3, workers));
        all.add(CommonFaults.kill("runner-kill", 3, runners));
        all.addAll(server.faults());
        all.addAll(new WorkerOperations(workers).faults());
        return all;
    }

    @Override
    public SoakOutcome finish(SoakEnvironment environment) throws Exception {
        try (Connection connection = DriverManager.getConnection(server.url());
                Statement statement = connection.createStatement();
                var broker = environment.connectDirectly()) {
            bookers.get(0).stop();
            List<String> withRetries = TripContract.QUEUES.stream()
                    .flatMap(queue -> Stream.concat(Stream.of(queue.name()), queue.waitQueueNames().stream()))
                    .toList();
            environment.await("all trips to come to rest", DRAIN_PATIENCE, () -> {
                long mark = markOfRest(statement);
                // Asked twice, because a retry moves between two queues.
                return mark > 0
                        && environment.areEmpty(withRetries)
                        && environment.areEmpty(withRetries)
                        && markOfRest(statement) == mark;
            });
            for (ChildProcess child :
                    Stream.concat(workers.stream(), runners.stream()).toList()) {
                child.stop();
            }
            long deadLetters = 0;
            for (String queue : QUEUES) {
                deadLetters += broker.createChannel().messageCount(queue + ".dlq");
            }
            long trips = Long.parseLong(Files.readString(environment.folder().resolve(TripBooker.COUNT_FILE)));
            return audit(statement, trips, deadLetters).outcome();
        } finally {
            server.close().run();
        }
    }

    private static TripAudit audit(Statement statement, long trips, long deadLetters) throws SQLException {
        Map<Long, String> ends = new HashMap<>();
        try (ResultSet rows = statement.executeQuery("SELECT instance_key, state FROM amqp_workflow WHERE ended")) {
            while (rows.next()) {
                ends.put(Long.valueOf(new String(rows.getBytes(1), UTF_8)), new String(rows.getBytes(2), UTF_8));
            }
        }
        Map<Long, List<String>> effects = new HashMap<>();
        try (ResultSet rows = statement.executeQuery("SELECT trip, what FROM effect")) {
            while (rows.next()) {
                effects.computeIfAbsent(rows.getLong(1), trip -> new ArrayList<>())
                        .add(rows.getString(2));
            }
        }
        return new TripAudit(trips, ends, effects, deadLetters);
    }

    private static long markOfRest(Statement statement) {
        try (ResultSet row = statement.executeQuery(MARK_OF_REST)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
