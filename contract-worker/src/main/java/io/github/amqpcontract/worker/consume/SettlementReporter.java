package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Decision;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Tells the user's listeners what became of one queue's deliveries, and keeps the drain's tally. Under the engine's lock. */
final class SettlementReporter {
    private final Queue queue;
    private final EngineShell shell;
    private final WorkerSettings settings;
    private final HandlerThreads threads;
    private final QueueLog log;

    private final List<StoredMessage> handedBack = new ArrayList<>();
    private boolean draining;
    private long finishedInDrain;
    private int untold;

    SettlementReporter(Queue queue, EngineShell shell, WorkerSettings settings, HandlerThreads threads, QueueLog log) {
        this.queue = queue;
        this.shell = shell;
        this.settings = settings;
        this.threads = threads;
        this.log = log;
    }

    boolean settled(InFlightDelivery<ReceivedMessage> delivery, Settlement.Action action) {
        if (draining
                && action != Settlement.Action.POSTPONED
                && delivery.decision().action() != Decision.Action.RETRY_IN_PLACE) {
            finishedInDrain++;
        }
        Encoded raw = settings.listeners().isEmpty() ? null : delivery.message().loaded();
        if (raw == null) {
            return false;
        }
        AttemptOutcome.Failure failure = delivery.outcome().failure();
        Settlement settlement = settings.values()
                .settlement(
                        delivery.outcome().repeat() ? Settlement.Action.REPEAT : action,
                        queue,
                        raw,
                        delivery.attempt(),
                        failure == null ? null : failure.error(),
                        delivery.message().channel.connection().broker());
        shell.afterEventMayBlock(() -> {
            try {
                threads.asUsersCode(() -> tellListeners(settlement));
            } finally {
                shell.tell((engine, now) -> {
                    untold--;
                    engine.reported(delivery, now);
                });
            }
        });
        untold++;
        return true;
    }

    private void tellListeners(Settlement settlement) {
        for (Consumer<Settlement> listener : settings.listeners()) {
            try {
                listener.accept(settlement);
            } catch (Throwable thrown) {
                log.listenerThrew(thrown);
            }
        }
    }

    /** A message that the drain's report will list stays in its temporary file, until the report is no longer in use. */
    void forget(ReceivedMessage message, boolean wentBack) {
        boolean reported = wentBack && draining;
        if (reported) {
            handedBack.add(message.stored);
        }
        if (message.stored.inMemory() != null) {
            message.stored.release();
        } else if (!reported) {
            shell.afterEventMayBlock(message.stored::release);
        }
    }

    void beginDrain() {
        draining = true;
    }

    boolean isDraining() {
        return draining;
    }

    boolean hasToldAll() {
        return untold == 0;
    }

    long finishedInDrain() {
        return finishedInDrain;
    }

    List<StoredMessage> handedBack() {
        return List.copyOf(handedBack);
    }
}
