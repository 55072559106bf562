package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.HealthReporter;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.topology.ServiceSetup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's life: its start, its health, pausing, and the drain. The monitor guards changes of {@code phase}. */
final class BrokerWorker implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** For the last acks and replies, and for the broker's answer to a pause. */
    private static final Duration LAST_WORDS = Duration.ofSeconds(1);

    private static final Duration ANSWER = Duration.ofSeconds(15);

    private final Crew crew;
    private final ServiceSetup setup;
    private final Duration drainTimeout;
    private final List<Subscriber> subscribers;
    private final Supervisor supervisor;
    private final HealthReporter reporter;
    private final Runnable onLinkChange = this::linkChanged;
    private final CompletableFuture<DrainReport> closed = new CompletableFuture<>();
    private volatile Health.State phase = Health.State.RUNNING;

    private BrokerWorker(Crew crew, List<QueuePlan> plans, Duration drainTimeout) {
        this.crew = crew;
        this.setup = crew.setup;
        this.drainTimeout = drainTimeout;
        this.subscribers =
                plans.stream().map(plan -> new Subscriber(plan, crew)).toList();
        this.supervisor = new Supervisor(crew, subscribers);
        this.reporter = new HealthReporter(this::health, setup.healthListeners());
        crew.onHealthChange(reporter::changed);
    }

    static Result<Worker, ContractError> start(Crew crew, List<QueuePlan> plans, Duration drainTimeout) {
        BrokerWorker worker = new BrokerWorker(crew, plans, drainTimeout);
        try {
            worker.open(Deadline.in(crew.setup.connectTimeout()), plans);
            return Result.ok(worker);
        } catch (IOException failure) {
            worker.phase = Health.State.CLOSED;
            worker.disconnect(Deadline.in(Duration.ZERO));
            return Result.defect(failure);
        }
    }

    private void open(Deadline deadline, List<QueuePlan> plans) throws IOException {
        setup.publishing().request(onLinkChange);
        OpenConnection consuming = setup.consuming().acquire(onLinkChange, deadline);
        crew.publisher.start(setup.publishing().acquire(onLinkChange, deadline));
        setup.establish(
                consuming,
                deadline,
                plans.stream()
                        .flatMap(plan -> plan.pipelines().keySet().stream())
                        .toList());
        for (Subscriber subscriber : subscribers) {
            ServiceSetup.within(deadline, () -> {
                subscriber.subscribe(consuming);
                if (phase == Health.State.CLOSED) {
                    subscriber.cutOff().run(); // The start gave up on us, and the connection may be shared.
                }
                return true;
            });
        }
        reporter.start();
        supervisor.start();
    }

    private void linkChanged() {
        crew.publisher.linkChanged();
        crew.wakeSupervisor();
        reporter.changed();
    }

    @Override
    public Topology topology() {
        return setup.topology();
    }

    @Override
    public Health health() {
        Health.State now = phase;
        Stream<Health> parts = Stream.of(HealthReporter.of(setup.consuming()), HealthReporter.of(setup.publishing()));
        Health health = now != Health.State.RUNNING
                ? Health.of(now, null)
                : Stream.concat(parts, subscribers.stream().map(Subscriber::health))
                        .filter(part -> part.state() != Health.State.RUNNING)
                        .findFirst()
                        .orElseGet(() -> Health.of(now, null));
        return health.counting(
                crew.publisher.unconfirmed(),
                subscribers.stream().mapToInt(Subscriber::abandonedThreads).sum());
    }

    @Override
    public void pause() {
        turn(Health.State.RUNNING, Health.State.PAUSED);
        reporter.changed();
    }

    @Override
    public void resume() {
        turn(Health.State.PAUSED, Health.State.RUNNING);
    }

    private void turn(Health.State from, Health.State to) {
        synchronized (this) {
            if (phase == from) {
                phase = to;
                supervisor.want(to == Health.State.RUNNING);
            }
        }
        supervisor.awaitAnswer(Deadline.in(ANSWER));
    }

    @Override
    public void close() {
        drain();
    }

    @Override
    @CanIgnoreReturnValue
    public Result<DrainReport, Void> drain() {
        beginDrain();
        if (crew.isOwnThread() && !closed.isDone()) {
            return Result.defect(new IllegalStateException("The drain has begun, but a handler cannot wait for it"));
        }
        try {
            return Result.ok(closed.get());
        } catch (InterruptedException interrupted) {
            supervisor.stop();
            Thread.currentThread().interrupt();
            return Result.defect(interrupted);
        } catch (ExecutionException bug) {
            return Result.defect(bug);
        }
    }

    private void beginDrain() {
        synchronized (this) {
            if (phase == Health.State.DRAINING || phase == Health.State.CLOSED) {
                return;
            }
            phase = Health.State.DRAINING;
            subscribers.forEach(Subscriber::beginDrain);
            supervisor.want(false);
        }
        reporter.changed();
        Deadline deadline = Deadline.in(drainTimeout);
        Thread closer = Threads.named("drain").newThread(() -> finishDrain(deadline));
        closer.setDaemon(false);
        closer.start();
    }

    private void finishDrain(Deadline deadline) {
        boolean finished = supervisor.awaitRetired(deadline);
        supervisor.stop();
        disconnect(Deadline.in(LAST_WORDS));
        DrainReport report = new DrainReport(
                subscribers.stream().mapToLong(Subscriber::finishedInDrain).sum(),
                subscribers.stream()
                        .flatMap(subscriber -> subscriber.handedBack().stream())
                        .toList(),
                !finished);
        if (!finished && !report.abandoned().isEmpty()) {
            LOG.warn(
                    "The drain was cut off; {} messages go back to their queues",
                    report.abandoned().size());
        }
        phase = Health.State.CLOSED;
        reporter.changed();
        closed.complete(report);
    }

    private void disconnect(Deadline deadline) {
        CompletableFuture<?>[] closing = subscribers.stream()
                .map(Subscriber::cutOff)
                .map(close -> CompletableFuture.runAsync(close, Threads.BACKGROUND))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture<Boolean> channelsClosed =
                CompletableFuture.allOf(closing).handle((any, thrown) -> true);
        Future<?> timer = Threads.after(deadline.nanosLeft(), () -> channelsClosed.complete(false));
        channelsClosed.join();
        timer.cancel(false);
        crew.publisher.close(deadline);
        CompletableFuture<?> other =
                CompletableFuture.runAsync(() -> setup.publishing().release(onLinkChange), Threads.BACKGROUND);
        setup.consuming().release(onLinkChange);
        other.join();
        crew.dismiss();
    }
}
