package io.github.amqpcontract.worker.consume;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.HealthReporter;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.topology.MigrationWatch;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.DrainReport;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's life: its start, its health, pausing, and the drain. Its one thread of its own waits for the drain and then
 * sees it through. That thread is no daemon, so a running worker keeps the JVM alive. The monitor orders changes of
 * {@code phase}, and what the queues are told of them.
 */
public final class BrokerWorker implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** After the drain's deadline, for the cancel, and for what keeps messages from reaching the delivery limit. */
    private static final Duration LAST_COPIES = Duration.ofSeconds(3);

    /** For the last acks and replies. */
    private static final Duration LAST_WRITES = Duration.ofSeconds(1);

    /** For the broker's answer to a pause. */
    private static final Duration ANSWER = Duration.ofSeconds(15);

    private final WorkerSettings settings;
    private final ServiceSetup setup;
    private final HandlerThreads threads;

    /** Has no bound of its own, and so never waits: the prefetch and the working memory bound it. */
    private final ConfirmedPublisher publisher;

    private final List<QueuePlan> plans;
    private final HealthReporter reporter;
    private final Runnable onConnectionChange = this::connectionChanged;
    private final AtomicReference<@Nullable OpenConnection> lastConnection = new AtomicReference<>();
    private final CompletableFuture<Deadline> drainBegun = new CompletableFuture<>();
    private final CompletableFuture<DrainReport> closed = new CompletableFuture<>();

    private volatile Health.State phase = Health.State.RUNNING;
    private volatile boolean cutShort;

    /** Made once the topology has been declared, which shows their delivery limits. */
    private volatile List<QueueConsumer> queues = List.of();

    /** The names of the queues that are paused by themselves. It changes under the monitor. */
    private final Set<String> pausedQueues = new ConcurrentSkipListSet<>();

    private BrokerWorker(WorkerSettings settings, List<QueuePlan> plans) {
        this.settings = settings;
        this.plans = List.copyOf(plans);
        this.setup = settings.setup();
        this.threads = new HandlerThreads(
                settings.executor(),
                plans.stream().anyMatch(plan -> plan.policy().flow().batch() != null));
        this.publisher = new ConfirmedPublisher(
                setup.publishing(), Integer.MAX_VALUE, Long.MAX_VALUE, connection -> {}, message -> message);
        this.reporter = new HealthReporter(this::health, setup.healthListeners());
        // A crash note is published under an engine's lock, which the reporter takes after its own.
        publisher.onHealthChange(() -> Threads.BACKGROUND.execute(reporter::changed));
    }

    public static Result<Worker, ContractError> start(WorkerSettings settings, List<QueuePlan> plans) {
        BrokerWorker worker = new BrokerWorker(settings, plans);
        try {
            worker.open();
            return Result.ok(worker);
        } catch (IOException | OutOfMemoryError failure) {
            worker.phase = Health.State.CLOSED;
            worker.disconnect(Duration.ZERO, Duration.ZERO);
            return Result.defect(failure);
        }
    }

    private void open() throws IOException {
        Deadline deadline = Deadline.in(setup.connectTimeout());
        setup.publishing().request(onConnectionChange);
        OpenConnection consuming = setup.consuming().acquire(onConnectionChange, deadline);
        publisher.start(setup.publishing().acquire(onConnectionChange, deadline));
        setup.onHealthChange(reporter::changed);
        setup.establish(
                consuming,
                deadline,
                plans.stream()
                        .flatMap(plan -> plan.handlers().sources().stream())
                        .distinct()
                        .toList(),
                plans.stream()
                        .filter(plan ->
                                !plan.policy().copiesRetries(plan.handlers().areAllOrdered()))
                        .map(plan -> plan.queue().name())
                        .collect(Collectors.toSet()));
        var parts = new WorkerParts(settings, threads, publisher, reporter::changed);
        List<QueueConsumer> all = new ArrayList<>();
        Map<MigrationWatch, QueueHandover> handovers = new HashMap<>();
        for (QueuePlan plan : plans) {
            QueueConsumer queue = new QueueConsumer(plan, parts);
            all.add(queue);
            setup.migrations().underWay(plan.queue()).ifPresent(watch -> {
                QueueConsumer old = new QueueConsumer(plan.ofReplaced(watch.replacement()), parts);
                all.add(old);
                handovers.put(watch, new QueueHandover(old, queue, watch));
            });
        }
        queues = List.copyOf(all);
        warnOfLowLimits();
        for (QueueConsumer queue : queues) {
            queue.start(setup.connectTimeout());
        }
        handovers.forEach((watch, handover) -> watch.follow(setup.consuming()::session, handover));
        Thread lifecycle = Threads.named("worker").newThread(() -> finishDrain(drainBegun.join()));
        lifecycle.setDaemon(false);
        lifecycle.start();
        reporter.start();
    }

    private void warnOfLowLimits() {
        List<Queue> low = queues.stream()
                .map(QueueConsumer::plan)
                .filter(plan -> plan.needsAHigherLimit(setup))
                .map(QueuePlan::queue)
                .toList();
        if (!low.isEmpty()) {
            LOG.warn(
                    "The delivery limit of {} is 20 or less, and an ordered message cannot be copied to start its count"
                            + " afresh. So the broker dead-letters one that no worker finishes in that many restarts or"
                            + " hand-backs, as in an outage of hours. Only a new queue that replaces() it cures that",
                    low);
        }
    }

    private void connectionChanged() {
        publisher.linkChanged();
        OpenConnection connection = setup.consuming().session();
        if (lastConnection.getAndSet(connection) != connection && connection != null) {
            queues.forEach(QueueConsumer::connectionOpened);
        }
        reporter.changed();
    }

    @Override
    public Topology topology() {
        return setup.topology();
    }

    @Override
    public Health health() {
        Health.State now = phase;
        Stream<Health> connections =
                Stream.of(HealthReporter.of(setup.consuming()), publisher.health(), setup.health());
        Health health = now != Health.State.RUNNING
                ? Health.of(now, null)
                : Stream.concat(connections, queues.stream().map(QueueConsumer::health))
                        .filter(part -> part.state() != Health.State.RUNNING)
                        .min(Comparator.comparing(Health::canWork))
                        .orElseGet(this::healthOfPauses);
        return health.counting(
                publisher.unconfirmed(),
                queues.stream().mapToInt(QueueConsumer::abandonedThreads).sum());
    }

    private Health healthOfPauses() {
        if (pausedQueues.isEmpty()) {
            return Health.of(Health.State.RUNNING, null);
        }
        boolean all = queues.stream()
                .allMatch(queue -> pausedQueues.contains(queue.plan().contractName()));
        return Health.of(
                all ? Health.State.PAUSED : Health.State.RUNNING,
                Text.printable("paused: " + String.join(", ", pausedQueues)));
    }

    @Override
    public int concurrency(Queue queue) {
        return plans.stream()
                .filter(plan -> queue != null && plan.queue().name().equals(queue.name()))
                .mapToInt(plan -> plan.policy().concurrency())
                .max()
                .orElse(0);
    }

    @Override
    public void pause() {
        turn(Health.State.RUNNING, Health.State.PAUSED);
    }

    @Override
    public void resume() {
        turn(Health.State.PAUSED, Health.State.RUNNING);
    }

    @Override
    public void pause(Queue queue) {
        if (concurrency(queue) > 0) {
            change(() -> pausedQueues.add(queue.name()));
        }
    }

    @Override
    public void resume(Queue queue) {
        if (concurrency(queue) > 0) {
            change(() -> pausedQueues.remove(queue.name()));
        }
    }

    private void turn(Health.State from, Health.State to) {
        change(() -> phase = phase == from ? to : phase);
    }

    private void change(Runnable whatIsPaused) {
        synchronized (this) {
            if (phase == Health.State.RUNNING || phase == Health.State.PAUSED) {
                whatIsPaused.run();
                queues.forEach(queue -> queue.consume(phase == Health.State.RUNNING
                        && !pausedQueues.contains(queue.plan().contractName())));
            }
        }
        Deadline deadline = Deadline.in(ANSWER);
        queues.forEach(queue -> queue.awaitSteady(deadline));
        reporter.changed();
    }

    @Override
    public void close() {
        drain();
    }

    @Override
    @CanIgnoreReturnValue
    public Result<DrainReport, Void> drain() {
        beginDrain();
        if (threads.isInUsersCode() && !closed.isDone()) {
            return Result.defect(new IllegalStateException("The drain has begun, but a handler cannot wait for it"));
        }
        try {
            return Result.ok(closed.get());
        } catch (InterruptedException interrupted) {
            cutShort = true;
            queues.forEach(QueueConsumer::cutOff);
            Thread.currentThread().interrupt();
            return Result.defect(interrupted);
        } catch (ExecutionException failed) {
            return Result.defect(failed);
        }
    }

    private void beginDrain() {
        synchronized (this) {
            if (phase == Health.State.DRAINING || phase == Health.State.CLOSED) {
                return;
            }
            phase = Health.State.DRAINING;
            queues.forEach(QueueConsumer::beginDrain);
        }
        reporter.changed();
        drainBegun.complete(Deadline.in(settings.drainTimeout()));
    }

    private void finishDrain(Deadline deadline) {
        try {
            boolean finished =
                    queues.stream().allMatch(queue -> queue.awaitStopped(deadline, () -> cutShort)) && !cutShort;
            disconnect(LAST_COPIES, LAST_WRITES);
            List<Encoded> abandoned = new HandedBackMessages(queues.stream()
                    .flatMap(queue -> queue.handedBack().stream())
                    .toList());
            if (!finished && !abandoned.isEmpty()) {
                LOG.warn("The drain was cut off; {} messages go back to their queues", abandoned.size());
            }
            DrainReport report = settings.values()
                    .drainReport(
                            queues.stream()
                                    .mapToLong(QueueConsumer::finishedInDrain)
                                    .sum(),
                            abandoned,
                            !finished);
            phase = Health.State.CLOSED;
            reporter.changed();
            closed.complete(report);
        } catch (RuntimeException | Error failure) {
            phase = Health.State.CLOSED;
            closed.completeExceptionally(failure);
        }
    }

    private void deleteInstanceQueues(Deadline deadline) {
        if (plans.stream().noneMatch(plan -> plan.queue().isPerInstance())) {
            return;
        }
        try {
            ServiceSetup.within(deadline, () -> {
                queues.forEach(QueueConsumer::deleteInstanceQueue);
                return true;
            });
        } catch (IOException late) {
            LOG.debug("The per-instance queues go with their connection", late);
        }
    }

    private void allStopBy(Deadline deadline) {
        queues.forEach(queue -> queue.awaitStopped(deadline, () -> false));
    }

    private void disconnect(Duration forCopies, Duration forWrites) {
        setup.close();
        queues.forEach(QueueConsumer::cutOff);
        allStopBy(Deadline.in(forCopies));
        queues.forEach(QueueConsumer::closeNow);
        Deadline deadline = Deadline.in(forWrites);
        allStopBy(deadline);
        publisher.close(deadline);
        deleteInstanceQueues(Deadline.in(LAST_WRITES));
        CompletableFuture<?> other =
                CompletableFuture.runAsync(() -> setup.publishing().release(onConnectionChange), Threads.BACKGROUND);
        setup.consuming().release(onConnectionChange);
        other.join();
        queues.forEach(QueueConsumer::dismiss);
    }
}
