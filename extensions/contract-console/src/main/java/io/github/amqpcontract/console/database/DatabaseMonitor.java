package io.github.amqpcontract.console.database;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.console.look.BackgroundLook;
import io.github.amqpcontract.console.look.Look;
import io.github.amqpcontract.console.message.Masking;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.workflow.WorkflowTable;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Reads a service's outbox and workflows, and writes nothing. Thread-safe. */
public final class DatabaseMonitor implements AutoCloseable {
    /** The oldest is when the instance that has been longest in this state entered it. */
    public record StateRow(String workflow, String state, boolean ended, long instances, long oldest) {}

    /** The error says why its timeout fails. */
    public record InstanceRow(
            String key,
            long since,
            @Nullable Long timeout,
            @Nullable String lastError) {}

    private static final Duration PAUSE = Duration.ofSeconds(5);
    private static final int MAX_INSTANCES = 50;
    private static final int MAX_WATCHED_STATES = 8;

    private final WorkflowTable workflows;
    private final BackgroundLook<OutboxView> outbox;
    private final BackgroundLook<List<StateRow>> states;

    /** By workflow and state, the one that was asked for longest ago first. Guarded by the monitor. */
    private final Map<List<String>, BackgroundLook<List<InstanceRow>>> instances = new LinkedHashMap<>(16, 0.75f, true);

    public DatabaseMonitor(DataSource database, Masking masking) {
        Outbox rows = Outbox.of(database);
        this.workflows = WorkflowTable.of(database);
        this.outbox = new BackgroundLook<>(PAUSE, () -> OutboxView.read(rows, masking));
        this.states = new BackgroundLook<>(PAUSE, this::readStates);
    }

    public Look<OutboxView> outbox() {
        return outbox.ask();
    }

    public Look<List<StateRow>> states() {
        return states.ask();
    }

    public synchronized Look<List<InstanceRow>> oldest(String workflow, String state) {
        BackgroundLook<List<InstanceRow>> look = instances.computeIfAbsent(
                List.of(workflow, state), unused -> new BackgroundLook<>(PAUSE, () -> readOldest(workflow, state)));
        if (instances.size() > MAX_WATCHED_STATES) {
            Iterator<BackgroundLook<List<InstanceRow>>> eldest =
                    instances.values().iterator();
            eldest.next().close();
            eldest.remove();
        }
        return look.ask();
    }

    private Result<List<StateRow>, Void> readStates() {
        return workflows
                .counts()
                .map(counts -> counts.stream()
                        .map(count -> new StateRow(
                                count.workflow(),
                                count.state(),
                                count.isEnded(),
                                count.count(),
                                Instant.now().minus(count.oldestAge()).toEpochMilli()))
                        .toList());
    }

    private Result<List<InstanceRow>, Void> readOldest(String workflow, String state) {
        return workflows
                .oldest(workflow, state, Duration.ZERO, MAX_INSTANCES)
                .map(found -> found.stream()
                        .map(instance -> new InstanceRow(
                                instance.key(),
                                instance.since().toEpochMilli(),
                                instance.timeoutAt().map(Instant::toEpochMilli).orElse(null),
                                instance.lastError().orElse(null)))
                        .toList());
    }

    @Override
    public synchronized void close() {
        outbox.close();
        states.close();
        instances.values().forEach(BackgroundLook::close);
    }
}
