package io.github.amqpcontract.migrate;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.migrate.steps.MigrationSession;
import io.github.amqpcontract.migrate.steps.QueueMigration;
import io.github.amqpcontract.tools.ManagementApi;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Switches a broker from each of a contract's {@linkplain io.github.amqpcontract.Queue#replaces replaced} queues to its
 * successor, while publishers and workers run. Immutable; it holds connections only during a call.
 *
 * <p>An Err means that nothing was touched: the contract fails its check, a consumer of an old queue does not know the new one,
 * or another migration is running. A Defect means that the broker failed or refused, or that the thread was interrupted. Every
 * step is recorded on the broker, so a run that has ended in any way can be run again.
 */
public final class Migration {
    private static final long POLL_MILLIS = 300;

    private final Contract contract;
    private final Connections connections;
    private final ManagementApi management;
    private final boolean retires;
    private final Consumer<String> progress;

    private Migration(
            Contract contract,
            Connections connections,
            ManagementApi management,
            boolean retires,
            Consumer<String> progress) {
        this.contract = contract;
        this.connections = connections;
        this.management = management;
        this.retires = retires;
        this.progress = progress;
    }

    /** The broker's user needs every permission on the old and new queues and on the exchanges that they are bound to. */
    public static Migration of(Contract contract, Connections connections, ManagementApi management) {
        return new Migration(contract, connections, management, false, line -> {});
    }

    /**
     * Also deletes the old queues that are addressed by name, as commands and RPCs can be. Say this once every publisher to them
     * runs a release that knows the new queue. Without it they stay, and workers go on consuming them.
     */
    public Migration retire() {
        return new Migration(contract, connections, management, true, progress);
    }

    /** Hears of each step and of what it is waiting for, on the thread that runs it. */
    public Migration onProgress(Consumer<String> listener) {
        return new Migration(contract, connections, management, retires, listener);
    }

    /** What {@link #run} would do. It changes nothing, and is an Err for the same consumers. */
    @CheckReturnValue
    public Result<MigrationReport, ContractError> plan() {
        return perform(false);
    }

    /** Blocks until all is done. That takes as long as the old queues' backlogs, retries and delays, and about ten seconds more. */
    @CheckReturnValue
    public Result<MigrationReport, ContractError> run() {
        return perform(true);
    }

    private Result<MigrationReport, ContractError> perform(boolean changes) {
        if (Stream.of(contract, connections, management, progress).anyMatch(Objects::isNull)) {
            return refuse(List.of(Problem.of("Migration", "was given null. Every argument is required.")));
        }
        return contract.check()
                .flatMap(topology -> PlainChannel.alone(connections).flatMap(channel -> {
                    try (channel) {
                        return ManagementReader.read(management, reader -> {
                                    try (var session = new MigrationSession(connections, channel, reader, progress)) {
                                        return perform(topology, session, changes);
                                    }
                                })
                                .flatMap(Function.identity());
                    }
                }));
    }

    private Result<MigrationReport, ContractError> perform(Topology topology, MigrationSession session, boolean changes)
            throws IOException, InterruptedException {
        List<QueueMigration> queues = Replacement.in(topology).stream()
                .map(replacement -> new QueueMigration(session, replacement, retires))
                .toList();
        List<Problem> obstacles = new ArrayList<>();
        List<String> planned = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (QueueMigration queue : queues) {
            obstacles.addAll(queue.obstacles(changes));
            queue.plan(planned, notes);
        }
        if (!obstacles.isEmpty()) {
            return refuse(obstacles);
        }
        if (!changes || planned.isEmpty()) {
            return Result.ok(new MigrationReport(planned, notes));
        }
        session.declare(contract);
        List<QueueMigration> unfinished = new ArrayList<>(queues);
        while (!unfinished.isEmpty()) {
            for (QueueMigration queue : List.copyOf(unfinished)) {
                if (queue.advance()) {
                    unfinished.remove(queue);
                }
            }
            Thread.sleep(unfinished.isEmpty() ? 0 : POLL_MILLIS);
        }
        notes.addAll(session.notes());
        return Result.ok(new MigrationReport(session.steps(), notes));
    }

    private static <T> Result<T, ContractError> refuse(List<Problem> problems) {
        return Result.err(ContractError.of(problems));
    }
}
