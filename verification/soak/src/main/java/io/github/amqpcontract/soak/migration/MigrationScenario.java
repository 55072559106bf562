package io.github.amqpcontract.soak.migration;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.dlq.DeadLetterQueue;
import io.github.amqpcontract.dlq.Selection;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.child.ChildCommand;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.CommonFaults;
import io.github.amqpcontract.soak.environment.FaultKind;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.soak.environment.SoakScenario;
import io.github.amqpcontract.soak.environment.WorkerOperations;
import io.github.amqpcontract.soak.migration.ItemAudit.Effect;
import io.github.amqpcontract.soak.migration.ItemAudit.Outage;
import io.github.amqpcontract.soak.migration.Release.Lane;
import io.github.amqpcontract.soak.transfers.SoakDatabase;
import io.github.amqpcontract.testkit.node.ManagementPlugin;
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
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Two workers, the service's own publisher with its outbox, and another team's publisher, which is deployed only after the switch.
 * The fault {@code rollout} is the operator's next action. In the end the dead letters are replayed, so that every item has an effect.
 */
public final class MigrationScenario implements SoakScenario {
    /** The bugs that can be planted in its processes. */
    public static final Set<PlantedBug> BUGS = Set.of(PlantedBug.NONE, PlantedBug.FORGET_IDS);

    private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(4);

    /** How long after a fault a node may still be away, or a connection not yet found dead. */
    private static final Duration AFTERMATH = Duration.ofSeconds(45);

    private final SoakDatabase.RunningServer server;
    private final int rate;
    private final int rounds;
    private final int kills;
    private final List<ChildProcess> workers = new ArrayList<>();
    private final List<ChildProcess> publishers = new ArrayList<>();
    private final List<Outage> outages = new ArrayList<>();
    private @Nullable Rollout rollout;

    /** Starts a private database server, which ends with this JVM at the latest. The rate is in items a second. */
    public MigrationScenario(SoakDatabase database, int rate, int rounds, int kills) {
        this.server = database.start();
        this.rate = rate;
        this.rounds = rounds;
        this.kills = kills;
    }

    @Override
    public void start(SoakEnvironment environment) throws Exception {
        try (var pool = ConnectionPools.open(server.url(), 2);
                Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            JdbcSchema.migrate(pool).getOrThrow();
            statement.execute("CREATE TABLE effect (id text, lane text, item_key text, number bigint, turn serial)");
        }
        String management = environment.nodes().stream()
                .map(ManagementPlugin::enable)
                .toList()
                .get(0);
        String database = Files.writeString(environment.folder().resolve("database.url"), server.url())
                .toString();
        for (String name : List.of("worker1", "worker2", "publisher", "other-team")) {
            new Release(0).giveTo(environment.folder(), name);
        }
        for (String name : List.of("worker1", "worker2")) {
            workers.add(environment.spawn(name, ItemWorker.class, database));
        }
        workers.get(0).command(ChildCommand.PING);
        String half = Integer.toString(rate / 2);
        publishers.add(environment.spawn("publisher", ItemPublisher.class, half, database));
        publishers.add(environment.spawn("other-team", ItemPublisher.class, half));
        rollout = new Rollout(environment, management, workers, publishers.get(0), publishers.get(1), kills);
    }

    @Override
    public List<FaultKind> faults(SoakEnvironment environment) {
        List<FaultKind> all = new ArrayList<>(List.of(
                FaultKind.abrupt(
                        "rollout", 24, random -> Objects.requireNonNull(rollout).advance()),
                CommonFaults.kill("worker-kill", 3, workers.subList(1, 2))));
        all.addAll(new WorkerOperations(workers).faults());
        // The one queue whose name stays holds delayed messages.
        CommonFaults.of(environment, List.of("shop.delay-due-placed")).forEach(kind -> all.add(withOutage(kind)));
        return all;
    }

    private FaultKind withOutage(FaultKind kind) {
        return FaultKind.abrupt(kind.name(), kind.weight(), random -> {
            long from = System.currentTimeMillis();
            kind.action().run(random);
            outages.add(new Outage(from, System.currentTimeMillis() + AFTERMATH.toMillis()));
        });
    }

    @Override
    public SoakOutcome finish(SoakEnvironment environment) throws Exception {
        Rollout operator = Objects.requireNonNull(rollout);
        try (Connection connection = DriverManager.getConnection(server.url())) {
            operator.finish(rounds);
            for (ChildProcess publisher : publishers) {
                publisher.command(ChildCommand.PAUSE);
            }
            environment.await("the outbox to empty", DRAIN_PATIENCE, () -> isSent(connection));
            Topology topology = operator.release().contract().check().getOrThrow();
            List<String> queues = topology.queues().stream()
                    .map(Queue::name)
                    .filter(name -> !name.endsWith(".dlq"))
                    .toList();
            environment.await("the workers to empty the queues", DRAIN_PATIENCE, () -> environment.areEmpty(queues));
            long letters = replayLetters(environment, operator.release());
            environment.await("the workers to finish the letters", DRAIN_PATIENCE, () -> environment.areEmpty(queues));
            for (ChildProcess child : environment.children()) {
                child.stop();
            }
            return ItemAudit.check(
                    journal(environment.folder()),
                    effects(connection),
                    outages,
                    List.of(operator.summary(), "dead letters replayed in the end: " + letters));
        } finally {
            server.close().run();
        }
    }

    private static long replayLetters(SoakEnvironment environment, Release release) throws IOException {
        Files.createFile(environment.folder().resolve(ItemWorker.MENDED));
        Connections connections =
                Connections.builder().uri(environment.directUri()).build();
        return List.of(release.billing().queue(), release.mail().queue()).stream()
                .mapToLong(queue -> DeadLetterQueue.of(connections, queue.name() + ".dlq")
                        .replay(Selection.all())
                        .getOrThrow()
                        .selected())
                .sum();
    }

    private static boolean isSent(Connection connection) {
        try (Statement statement = connection.createStatement();
                ResultSet waiting =
                        statement.executeQuery("SELECT 1 FROM amqp_outbox WHERE status = 'pending' LIMIT 1")) {
            return !waiting.next();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static List<String> journal(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        try (var files = Files.newDirectoryStream(folder, "*.journal")) {
            for (Path file : files) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }

    private static List<Effect> effects(Connection connection) throws SQLException {
        List<Effect> effects = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows =
                        statement.executeQuery("SELECT id, lane, item_key, number FROM effect ORDER BY turn")) {
            while (rows.next()) {
                effects.add(new Effect(
                        rows.getString(1), Lane.valueOf(rows.getString(2)), rows.getString(3), rows.getLong(4)));
            }
        }
        return effects;
    }
}
