package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.dispatch.EngineEffects;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.dispatch.QueueCondition;
import io.github.amqpcontract.worker.handle.Thrown;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.github.amqpcontract.worker.stream.StreamCursor;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Carries out what one queue's engine asks for. Every method is called under the engine's lock, so it only arranges that. */
final class QueueEffects implements EngineEffects<ReceivedMessage> {
    final SettlementReporter reporter;
    final MessageStore store;
    final CompletableFuture<Boolean> firstSubscription = new CompletableFuture<>();

    private final QueuePlan plan;
    private final EngineShell shell;
    private final WorkerSettings settings;
    private final HandlerThreads threads;
    private final RepairThrottle repair;
    private final Runnable healthChanged;
    private final @Nullable StreamCursor cursor;
    private final @Nullable InstanceQueue instance;
    private final DeliveryIntake intake;
    private final Republisher republisher;
    private final QueueLog log;

    private @Nullable QueueCondition logged;

    QueueEffects(
            QueuePlan plan,
            EngineShell shell,
            WorkerSettings settings,
            HandlerThreads threads,
            ConfirmedPublisher publisher,
            RepairThrottle repair,
            Runnable healthChanged) {
        Queue queue = plan.queue();
        this.plan = plan;
        this.shell = shell;
        this.settings = settings;
        this.threads = threads;
        this.repair = repair;
        this.healthChanged = healthChanged;
        this.cursor =
                queue.isStream() ? new StreamCursor(queue, plan.streamStart().get(), plan.checkpoint()) : null;
        this.instance = queue.isPerInstance()
                ? new InstanceQueue(queue, settings.setup().topology(), () -> threads.asUsersCode(plan.onMissed()))
                : null;
        this.log = new QueueLog(queue, plan.policy());
        this.store = MessageStore.of(queue, healthChanged);
        this.intake = new DeliveryIntake(plan, settings.setup().limits(), store, cursor);
        this.republisher = new Republisher(queue, shell, publisher, settings.setup(), repair);
        this.reporter = new SettlementReporter(plan.handlers().queue(), shell, settings, threads, log);
    }

    @Override
    public ChannelEffects openChannel(boolean repairFirst) {
        ChannelConsumer channel = new ChannelConsumer(plan, shell, intake, cursor, firstSubscription);
        channel.open(settings.setup().consuming()::session, repairFirst ? repair::run : connection -> {}, instance);
        return channel;
    }

    /** Once the engine has stopped. */
    void dismiss() {
        log.flush();
    }

    /** Deletes the worker's own queue, if it has one. It may block. */
    void deleteInstanceQueue() {
        if (instance != null) {
            instance.delete();
        }
    }

    @Override
    public void startThread() {
        shell.afterEvent(() -> threads.start(
                new HandlerLoop(plan, shell, settings.setup().limits(), settings.values(), threads.areShared()),
                refusal -> {
                    String why = Thrown.describe(refusal);
                    shell.tell((engine, now) -> engine.threadRefused(why, now));
                }));
    }

    @Override
    public void setTimer(long at) {
        shell.setTimer(at);
    }

    @Override
    public boolean reserveMemory(long bytes) {
        // The budget calls back under another queue's lock.
        return MemoryBudget.WORKING.reserve(
                bytes, () -> Threads.after(0, () -> shell.tell((engine, now) -> engine.memoryReserved(bytes, now))));
    }

    @Override
    public void releaseMemory(long bytes) {
        MemoryBudget.WORKING.release(bytes);
    }

    @Override
    public void publish(InFlightDelivery<ReceivedMessage> delivery) {
        shell.afterEventMayBlock(republisher.prepare(delivery));
    }

    @Override
    public void saveOffset(InFlightDelivery<ReceivedMessage> delivery) {
        ReceivedMessage received = delivery.message();
        shell.afterEventMayBlock(() -> threads.asUsersCode(() -> {
            // The engine hears of a dead channel a little later. Whatever it ran until then would be read again.
            if (Objects.requireNonNull(cursor).moveAfter(received.offset, () -> !received.channel.isAlive())) {
                shell.tellAndCarryOut((engine, now) -> engine.offsetSaved(delivery, now));
            }
        }));
    }

    @Override
    public void unload(InFlightDelivery<ReceivedMessage> delivery) {
        delivery.message().unload();
    }

    @Override
    public void forget(InFlightDelivery<ReceivedMessage> delivery, boolean handedBack) {
        reporter.forget(delivery.message(), handedBack);
    }

    @Override
    public Object identify(InFlightDelivery<ReceivedMessage> delivery) {
        return delivery.message().identity();
    }

    @Override
    public void timedOut(InFlightDelivery<ReceivedMessage> delivery, AttemptOutcome outcome) {
        shell.afterEventMayBlock(() -> log.timedOut(delivery.message(), Objects.requireNonNull(outcome.failure())));
    }

    @Override
    public void failed(InFlightDelivery<ReceivedMessage> delivery, AttemptOutcome.Failure failure) {
        ReceivedMessage received = delivery.message();
        if (received.firstFailure == 0 && failure.kind() != FailureKind.POSTPONED) {
            received.firstFailure = System.currentTimeMillis();
        }
        Runnable logLine = log.failure(delivery, failure);
        if (logLine != null) {
            shell.afterEventMayBlock(logLine);
        }
        Encoded request = received.awaitsReply && delivery.decision().givesUp() ? received.loaded() : null;
        if (request != null) {
            shell.afterEventMayBlock(() -> republisher.tellCaller(received, request, failure));
        }
    }

    @Override
    public boolean settled(InFlightDelivery<ReceivedMessage> delivery, Settlement.Action action) {
        return reporter.settled(delivery, action);
    }

    @Override
    public void nearsLimit(InFlightDelivery<ReceivedMessage> delivery) {
        shell.afterEventMayBlock(() -> log.nearsLimit(delivery.message(), delivery.returns()));
    }

    @Override
    public void conditionChanged() {
        shell.afterEvent(() -> shell.tell((engine, now) -> logChange(engine.condition())));
        shell.afterEvent(healthChanged);
    }

    private void logChange(@Nullable QueueCondition condition) {
        QueueCondition before = logged;
        boolean same = before == null ? condition == null : condition != null && condition.kind() == before.kind();
        // A lost connection is logged once, and not for each queue.
        boolean expected = condition != null
                && condition.kind() == QueueCondition.Kind.NOT_CONSUMING
                && (settings.setup().consuming().session() == null || !hasStarted());
        if (!same && !expected && !reporter.isDraining()) {
            logged = condition;
            shell.afterEventMayBlock(() -> log.conditionChanged(before, condition));
        }
    }

    private boolean hasStarted() {
        return firstSubscription.isDone() && !firstSubscription.isCompletedExceptionally();
    }
}
