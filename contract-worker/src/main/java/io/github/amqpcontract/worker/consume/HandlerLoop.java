package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.handle.DecodedMessage;
import io.github.amqpcontract.worker.handle.HandlerPipeline;
import io.github.amqpcontract.worker.handle.WorkerValues;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** One thread's turn at a queue: it takes tasks from the engine and reports how each ended, until there is none. */
final class HandlerLoop implements Runnable, EngineShell.Event {
    private static final String MDC_ID = "amqp.messageId";
    private static final String MDC_QUEUE = "amqp.queue";
    private static final String MDC_ATTEMPT = "amqp.attempt";

    private final QueuePlan plan;
    private final EngineShell shell;
    private final Limits limits;
    private final WorkerValues values;
    private final boolean oneTaskOnly;

    private Runnable interrupt = () -> {};
    private boolean first = true;
    private @Nullable HandlerTask<ReceivedMessage> task;

    HandlerLoop(QueuePlan plan, EngineShell shell, Limits limits, WorkerValues values, boolean oneTaskOnly) {
        this.plan = plan;
        this.shell = shell;
        this.limits = limits;
        this.values = values;
        this.oneTaskOnly = oneTaskOnly;
    }

    /** Asks for a task. */
    @Override
    public void apply(QueueEngine<ReceivedMessage> engine, long now) {
        task = engine.threadReady(first, interrupt, now);
        first = false;
    }

    @Override
    public void run() {
        try {
            interrupt = Thread.currentThread()::interrupt;
            for (shell.tellAndCarryOut(this); task != null; shell.tellAndCarryOut(this)) {
                HandlerTask<ReceivedMessage> taken = task;
                work(taken);
                task = null;
                if (taken.isAbandoned()) {
                    return;
                }
                if (oneTaskOnly) {
                    shell.tellAndCarryOut(QueueEngine::threadLeft);
                    return;
                }
            }
        } catch (Throwable thrown) {
            shell.recoverFrom(thrown);
            HandlerTask<ReceivedMessage> unfinished = task;
            if (unfinished != null) {
                shell.tell((engine, now) -> engine.taskLost(unfinished, now));
            }
        }
    }

    private void work(HandlerTask<ReceivedMessage> task) {
        MDC.put(MDC_ID, task.message().printableId());
        MDC.put(MDC_QUEUE, plan.queue().name());
        MDC.put(MDC_ATTEMPT, Integer.toString(task.attempt()));
        try {
            EngineShell.Event end = task.findsKey() ? findKey(task) : attempt(task);
            shell.tellAndCarryOut((engine, now) -> {
                end.apply(engine, now);
                // No interrupt of ours comes after this. A flag left set would close a virtual thread's socket.
                Thread.interrupted();
            });
        } finally {
            MDC.remove(MDC_ID);
            MDC.remove(MDC_QUEUE);
            MDC.remove(MDC_ATTEMPT);
        }
    }

    private EngineShell.Event findKey(HandlerTask<ReceivedMessage> task) {
        ReceivedMessage received = task.message();
        DecodedMessage decoded = decode(received);
        if (decoded instanceof DecodedMessage.Valid valid) {
            decoded = valid.pipeline().withKey(valid);
        }
        if (decoded instanceof DecodedMessage.Refused refused
                && refused.failure().kind() == FailureKind.POSTPONED) {
            return (engine, now) ->
                    engine.keyNotFound(task, refused.failure().error().reason(), now);
        }
        Object key = decoded instanceof DecodedMessage.Valid valid ? valid.key() : null;
        // Any other payload is decoded again when its turn comes.
        if (decoded instanceof DecodedMessage.Refused || (received.small && received.stored.inMemory() != null)) {
            received.decoded = decoded;
        }
        return (engine, now) -> engine.keyFound(task, key, now);
    }

    private EngineShell.Event attempt(HandlerTask<ReceivedMessage> task) {
        AttemptOutcome outcome = outcomeOf(task);
        return (engine, now) -> engine.handlerFinished(task, outcome, now);
    }

    private AttemptOutcome outcomeOf(HandlerTask<ReceivedMessage> task) {
        ReceivedMessage received = task.message();
        Encoded raw;
        try {
            raw = received.load();
        } catch (IOException | OutOfMemoryError shortage) {
            return notLoaded(shortage).outcome();
        }
        DecodedMessage decoded = received.decoded;
        if (decoded == null) {
            decoded = plan.handlers().decode(raw, limits);
        } else {
            received.decoded = null;
        }
        HandlerPipeline pipeline = decoded.pipeline();
        if (pipeline != null && pipeline.replies()) {
            received.awaitsReply = true;
        }
        if (!(decoded instanceof DecodedMessage.Valid valid)) {
            return ((DecodedMessage.Refused) decoded).outcome();
        }
        Duration timeout = valid.pipeline().timeout();
        if (timeout != null) {
            AttemptOutcome timedOut = values.failed(
                    FailureKind.RETRYABLE, "the handler timed out after " + timeout.toMillis() + " ms", null);
            shell.tell((engine, now) -> engine.limitHandler(task, timeout, timedOut, now));
        }
        InetSocketAddress broker = received.channel.connection().broker();
        return valid.pipeline()
                .run(
                        values.delivery(
                                valid.pipeline().source(),
                                valid.payload(),
                                raw,
                                task.attempt(),
                                received.redelivered,
                                broker),
                        limits);
    }

    private DecodedMessage decode(ReceivedMessage received) {
        try {
            return plan.handlers().decode(received.load(), limits);
        } catch (IOException | OutOfMemoryError shortage) {
            return notLoaded(shortage);
        }
    }

    private DecodedMessage.Refused notLoaded(Throwable shortage) {
        HandlerError error = values.error(
                FailureKind.POSTPONED, "one could not be read from its temporary file: " + shortage, shortage);
        return new DecodedMessage.Refused(null, new AttemptOutcome.Failure(FailureKind.POSTPONED, error, false));
    }
}
