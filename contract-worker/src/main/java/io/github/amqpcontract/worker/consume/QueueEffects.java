package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.watch.Watch;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.dispatch.EngineEffects;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.handle.Thrown;
import io.github.amqpcontract.worker.inspect.QueueCondition;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.CrashTally;
import io.github.amqpcontract.worker.stream.StreamCursor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Carries out what one queue's engine asks for. Every method is called under the engine's lock, so it only arranges that. */
final class QueueEffects implements EngineEffects<ReceivedMessage> {
    /** For handlers that hold no thread, the worker's threads only decode the messages. */
    private static final int DECODING_THREADS = 4;

    private static final int MANY_THREADS = 100;

    final SettlementReporter reporter;
    final MessageStore store;
    final ConditionWatch watch;
    final List<CompletableFuture<Boolean>> firstSubscriptions;

    private final QueuePlan plan;
    private final EngineShell shell;
    private final WorkerParts parts;
    private final @Nullable StreamCursor cursor;
    private final @Nullable InstanceQueue instance;
    private final DeliveryIntake intake;
    private final WorkingRoom room;
    private final CrashNoteQueue notes;
    private final Republisher republisher;
    private final QueueLog log;
    private final LateEnds lateEnds;
    private final @Nullable WatchedQueue watched;
    private @Nullable QueueCondition logged;

    QueueEffects(QueuePlan plan, EngineShell shell, WorkerParts parts) {
        Queue queue = plan.queue();
        this.plan = plan;
        this.shell = shell;
        this.parts = parts;
        this.firstSubscriptions = plan.arguments().stream()
                .map(each -> new CompletableFuture<Boolean>())
                .toList();
        this.cursor =
                queue.isStream() ? new StreamCursor(queue, plan.streamStart().get(), plan.checkpoint()) : null;
        this.instance = queue.isPerInstance()
                ? new InstanceQueue(
                        queue, parts.setup().topology(), () -> parts.threads().asUsersCode(plan.onMissed()))
                : null;
        this.log = new QueueLog(plan);
        this.store = MessageStore.of(queue, parts.healthChanged());
        this.intake = new DeliveryIntake(plan, parts.setup().limits(), store, cursor);
        this.room = new WorkingRoom(shell, MemoryBudget.WORKING, MemoryBudget.BATCHED);
        this.notes = new CrashNoteQueue(queue, parts);
        this.republisher = new Republisher(shell, parts, log);
        this.reporter = new SettlementReporter(queue, shell, parts.settings(), parts.threads(), log);
        Watch test = parts.setup().consuming().watch();
        this.watched = test == null ? null : new WatchedQueue(test, plan, shell, reporter);
        this.watch = new ConditionWatch(shell, parts.healthChanged(), this::logChange);
        shell.startThreadsWith(this::startThread);
        this.lateEnds = new LateEnds(shell);
        if (plan.handlers().holdNoThread()) {
            shell.roster.limitTo(DECODING_THREADS);
        } else if (plan.handlers().areHeldByMiddleware() && plan.policy().concurrency() > MANY_THREADS) {
            LoggerFactory.getLogger(Worker.class)
                    .warn(
                            "A middleware that blocks goes around the suspending handler of {}, so each of up to {}"
                                    + " running handlers holds a thread. Write it with suspendingMiddleware",
                            queue,
                            plan.policy().concurrency());
        }
    }

    @Override
    public ChannelEffects openChannel(int partition, boolean repairFirst) {
        if (watched != null) {
            watched.watch().join(watched);
        }
        Executor threads = cursor == null && instance == null ? parts.channelCalls() : parts.slowCalls();
        var channel = new ChannelConsumer(
                plan, partition, shell, threads, intake, notes, cursor, firstSubscriptions.get(partition));
        channel.open(
                parts.setup().consuming()::session, repairFirst ? parts.repair()::run : connection -> {}, instance);
        return channel;
    }

    /** Once the engine has stopped. */
    void dismiss() {
        if (watched != null) {
            watched.watch().leave(watched);
        }
        watch.stop();
        notes.close();
        log.flush();
    }

    /** Deletes the worker's own queue, if it has one. It may block. */
    void deleteInstanceQueue() {
        if (instance != null) {
            instance.delete();
        }
    }

    private void startThread() {
        var guard = new GuardedTry(shell, notes, SuspectIsolation.PROCESS);
        var loop = new HandlerLoop(plan, shell, parts, guard, lateEnds);
        parts.threads().start(loop, refusal -> {
            String why = Thrown.describe(refusal);
            shell.tell((engine, now) -> {
                shell.roster.refused(why, now);
                // Any event makes the roster ask again.
                Threads.after(ThreadRoster.REFUSAL_DELAY.toNanos(), watch::look);
            });
        });
    }

    @Override
    public void setTimer(long at) {
        shell.setTimer(at);
    }

    @Override
    public boolean makeRoom(InFlightDelivery<ReceivedMessage> delivery, boolean first) {
        return room.reserve(delivery.message(), first);
    }

    @Override
    public void publish(InFlightDelivery<ReceivedMessage> delivery) {
        room.whenReserved(delivery.message(), republisher.prepare(delivery));
    }

    @Override
    public void saveOffset(InFlightDelivery<ReceivedMessage> delivery) {
        ReceivedMessage received = delivery.message();
        shell.afterEventMayBlock(() -> parts.threads().asUsersCode(() -> {
            // The engine hears of a dead channel a little later. Whatever it ran until then would be read again.
            if (Objects.requireNonNull(cursor).moveAfter(received.offset, () -> !received.channel.isAlive())) {
                shell.tellAndCarryOut((engine, now) -> engine.offsetSaved(delivery, now));
            }
        }));
    }

    @Override
    public void unload(InFlightDelivery<ReceivedMessage> delivery) {
        delivery.message().unload();
        room.release(delivery.message());
        endTurn(delivery);
    }

    @Override
    public void forget(InFlightDelivery<ReceivedMessage> delivery, boolean handedBack) {
        delivery.message().forgotten = true;
        endTurn(delivery);
        reporter.forget(delivery.message(), handedBack);
    }

    /** A handler that has been abandoned, or has outlived its channel, may never end, and must not keep other suspects waiting. */
    private static void endTurn(InFlightDelivery<ReceivedMessage> delivery) {
        if (delivery.caution().isSuspect()) {
            SuspectIsolation.PROCESS.endTurn(delivery.message());
        }
    }

    @Override
    public String identify(InFlightDelivery<ReceivedMessage> delivery) {
        return delivery.message().identity();
    }

    @Override
    public void readNotes() {
        shell.afterEvent(() -> parts.slowCalls().execute(() -> {
            try {
                Map<String, CrashTally> tallies = notes.read();
                shell.tell((engine, now) -> engine.notesRead(tallies, now));
            } catch (RuntimeException | Error unanswered) {
                shell.recoverFrom(unanswered);
            }
        }));
    }

    @Override
    public void writeNote(List<InFlightDelivery<ReceivedMessage>> deliveries) {
        Map<String, CrashTally> tallies = new HashMap<>();
        deliveries.forEach(each -> tallies.put(each.message().identity(), each.tally()));
        notes.write(
                tallies,
                () -> !deliveries.stream()
                        .allMatch(each -> each.message().channel.isLost()));
    }

    @Override
    public void timedOut(InFlightDelivery<ReceivedMessage> delivery, AttemptOutcome outcome) {
        shell.afterEventMayBlock(() -> log.timedOut(delivery.message(), Objects.requireNonNull(outcome.failure())));
    }

    @Override
    public void failed(InFlightDelivery<ReceivedMessage> delivery, AttemptOutcome.Failure failure) {
        ReceivedMessage received = delivery.message();
        if (received.firstFailure == 0) {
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
    public void conditionChanged() {
        watch.lookAfterEvent();
    }

    private void logChange(@Nullable QueueCondition condition) {
        QueueCondition before = logged;
        boolean same = before == null
                ? condition == null
                : condition != null && QueueLog.readAlike(condition.kind(), before.kind());
        // A lost connection is logged once, and not for each queue.
        boolean expected = condition != null
                && condition.kind() == QueueCondition.Kind.NOT_CONSUMING
                && (parts.setup().consuming().session() == null || !hasStarted());
        if (!same && !expected && !reporter.isDraining()) {
            logged = condition;
            parts.logLines().execute(() -> log.conditionChanged(before, condition));
        }
    }

    private boolean hasStarted() {
        return firstSubscriptions.stream().allMatch(each -> each.isDone() && !each.isCompletedExceptionally());
    }
}
