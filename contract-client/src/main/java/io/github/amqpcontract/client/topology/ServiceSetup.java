package io.github.amqpcontract.client.topology;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import io.github.amqpcontract.client.topology.TopologyDeclarer.Plan;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.MigrationStep;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The checked settings that clients and workers have in common, and the steps that both start with. Thread-safe. */
public final class ServiceSetup {
    /**
     * What the builder was told.
     *
     * @param published the routes that a client publishes, if it has named them
     */
    public record Options(
            TopologyMode mode,
            @Nullable List<Route<?>> published,
            Duration connectTimeout,
            Duration publishTimeout,
            Limits limits,
            List<Consumer<Health>> healthListeners) {}

    private final Contract contract;
    private final Topology topology;
    private final ReconnectingConnection publishing;
    private final ReconnectingConnection consuming;
    private final Options options;
    private final Migrations migrations;
    private volatile TopologyRepair repair;
    private volatile List<MigrationWatch> addressed = List.of();
    private volatile Runnable onHealthChange = () -> {};

    public ServiceSetup(
            Contract contract,
            Topology topology,
            ReconnectingConnection publishing,
            ReconnectingConnection consuming,
            Options options) {
        this.contract = contract;
        this.topology = topology;
        this.publishing = publishing;
        this.consuming = consuming;
        this.options = options;
        this.migrations = new Migrations(topology, options.mode() == TopologyMode.DECLARE);
        this.repair = new TopologyRepair(plan(TopologyMode.NONE, Set.of()), publishing, () -> {});
    }

    private Plan plan(TopologyMode mode, Set<String> published) {
        return new Plan(contract, topology, mode, published, migrations);
    }

    public Migrations migrations() {
        return migrations;
    }

    public Contract contract() {
        return contract;
    }

    public Topology topology() {
        return topology;
    }

    public TopologyMode mode() {
        return options.mode();
    }

    public ReconnectingConnection publishing() {
        return publishing;
    }

    public ReconnectingConnection consuming() {
        return consuming;
    }

    public Duration connectTimeout() {
        return options.connectTimeout();
    }

    public Duration publishTimeout() {
        return options.publishTimeout();
    }

    public Limits limits() {
        return options.limits();
    }

    public List<Consumer<Health>> healthListeners() {
        return options.healthListeners();
    }

    /**
     * Starts a client: declares or verifies the topology, checks the permissions to publish, and fails on a refusal.
     * It goes on past the deadline for as long as the broker gives each answer within the connect timeout.
     */
    public void establishClient(OpenConnection connection, Deadline deadline) throws IOException {
        List<Route<?>> named = options.published();
        List<Route<?>> routes = named == null ? topology.routes() : named;
        Set<String> exchanges =
                routes.stream().map(route -> route.exchange().name()).collect(Collectors.toSet());
        addressed = findStepsOfCommands(connection, routes);
        // A shared contract has other services' routes too. Only DECLARE_EXCHANGES takes them all for this client's.
        boolean anyWillDo = named == null && mode() != TopologyMode.DECLARE_EXCHANGES;
        establish(plan(mode(), exchanges), connection, deadline, Permission.toPublish(routes), anyWillDo);
        addressed.stream()
                .filter(watch -> watch.step() == MigrationStep.WAITING)
                .forEach(watch -> watch.follow(publishing::session, (step, record) -> step == MigrationStep.WAITING));
    }

    /** A client can also publish a command that it has not named, but it need not have the permission to look at its queue. */
    private List<MigrationWatch> findStepsOfCommands(OpenConnection connection, List<Route<?>> named)
            throws IOException {
        List<MigrationWatch> found = new ArrayList<>();
        for (MigrationWatch watch : migrations.all()) {
            List<Command<?>> commands = watch.replacement().directCommands();
            try {
                if (!commands.isEmpty()) {
                    findStep(connection, watch);
                    found.add(watch);
                }
            } catch (IOException failure) {
                if (commands.stream().anyMatch(named::contains)) {
                    throw failure;
                }
            }
        }
        return List.copyOf(found);
    }

    /** In every mode, a process has to know which of two queues it is to use. */
    private void findStep(OpenConnection connection, MigrationWatch watch) throws IOException {
        within(Deadline.in(connectTimeout()), () -> {
            try (BrokerCalls calls = new BrokerCalls(connection, () -> {})) {
                return watch.refresh(calls);
            }
        });
    }

    /** As {@link #establishClient}, for a reader that publishes nothing and learns of a missing permission by reading. */
    public void establish(OpenConnection connection, Deadline deadline) throws IOException {
        establish(connection, deadline, List.of());
    }

    /** As {@link #establish(OpenConnection, Deadline, List, Set)}, for a worker that publishes all its retries. */
    public void establish(OpenConnection connection, Deadline deadline, List<Source<?>> handled) throws IOException {
        establish(connection, deadline, handled, Set.of());
    }

    /**
     * As {@link #establishClient}, for a worker. Its publishing connection must be open too.
     *
     * @param retriedWithoutCopies the names of the queues whose retries the worker keeps or requeues, and never publishes
     */
    public void establish(
            OpenConnection connection, Deadline deadline, List<Source<?>> handled, Set<String> retriedWithoutCopies)
            throws IOException {
        TopologyMode mode = mode() == TopologyMode.DECLARE_EXCHANGES ? TopologyMode.VERIFY : mode();
        for (MigrationWatch watch : migrations.all()) {
            if (handled.stream().map(Source::queue).anyMatch(watch.replacement().queue()::equals)) {
                findStep(connection, watch);
            }
        }
        List<Permission> needed = Permission.toHandle(topology, migrations, handled, retriedWithoutCopies);
        establish(plan(mode, Set.of()), connection, deadline, needed, false);
    }

    /** With {@code anyWillDo}, missing permissions fail the start only if all are missing. */
    private void establish(
            Plan plan, OpenConnection connection, Deadline deadline, List<Permission> needed, boolean anyWillDo)
            throws IOException {
        if (plan.mode() == TopologyMode.NONE) {
            return;
        }
        // Having connected is progress too.
        Deadline fresh = Deadline.in(connectTimeout());
        AnswerWait wait = new AnswerWait(deadline.isBefore(fresh) ? fresh : deadline, connectTimeout());
        List<String> refusals = new ArrayList<>(wait.run(() -> {
            try (BrokerCalls calls = new BrokerCalls(connection, wait::answered)) {
                return new TopologyDeclarer(calls, plan, part -> false).run();
            }
        }));
        OpenConnection writing = needed.stream().anyMatch(Permission::write) ? publishing.session() : connection;
        if (writing == null) {
            throw new IOException("Lost the connection to RabbitMQ while starting");
        }
        List<String> missing = PermissionCheck.missing(needed, connection, writing, connectTimeout());
        if (!anyWillDo || missing.size() == needed.size()) {
            refusals.addAll(missing);
        } else if (!missing.isEmpty()) {
            LoggerFactory.getLogger(ServiceSetup.class)
                    .warn(
                            "Some routes of the contract cannot be published. If they are not this client's, name"
                                    + " its own with publishes(). {}",
                            String.join(" ", missing));
        }
        if (!refusals.isEmpty()) {
            throw new IOException(String.join("\n", refusals));
        }
        repair = new TopologyRepair(plan, publishing, () -> onHealthChange.run());
    }

    /** The delivery limit with which the broker last accepted this queue. Empty if it has none, or we did not declare it. */
    public OptionalInt deliveryLimit(String brokerQueue) {
        return repair.plan().accepted().getOrDefault(brokerQueue, Map.of()).get(Arguments.DELIVERY_LIMIT)
                        instanceof Number limit
                ? OptionalInt.of((int) Math.min(limit.longValue(), Integer.MAX_VALUE))
                : OptionalInt.empty();
    }

    /** Declares again whatever the broker may have lost. A refusal shows in {@link #health()}, and the rest goes on. */
    public void repair(OpenConnection connection) {
        repair.run(connection);
    }

    /** Before a client writes to a new connection. It may have missed a migration, which decides where its commands go. */
    public void clientReconnected(OpenConnection connection) {
        repair(connection);
        for (MigrationWatch watch : addressed) {
            try (BrokerCalls calls = new BrokerCalls(connection, () -> {})) {
                if (watch.step() == MigrationStep.WAITING) {
                    watch.refresh(calls);
                }
            } catch (IOException failure) {
                // The watch looks again, and warns if that fails too.
                LoggerFactory.getLogger(ServiceSetup.class).debug("Cannot find a migration's step", failure);
            }
        }
    }

    /** As {@link #repair}, on another thread. It never blocks. */
    public void repairSoon() {
        repair.runSoon();
    }

    /** {@code RECOVERING} while the broker refuses a repair, or one takes long. It never blocks. */
    public Health health() {
        return repair.health();
    }

    /** The listener is called when {@link #health()} may have changed, from any thread, and must not block. */
    public void onHealthChange(Runnable listener) {
        onHealthChange = listener;
    }

    /** Stops trying a refused repair again, and following migrations. */
    public void close() {
        migrations.all().forEach(MigrationWatch::stop);
        repair.stop();
    }

    /** Runs calls to the broker, which heed neither a deadline nor an interrupt, on a thread that we can leave. */
    @CanIgnoreReturnValue
    public static <V> V within(Deadline deadline, Callable<V> calls) throws IOException {
        return new AnswerWait(deadline, Duration.ZERO).run(calls);
    }
}
