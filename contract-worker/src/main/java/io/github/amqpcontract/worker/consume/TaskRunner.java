package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.wire.Causation;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.handle.AsyncAttempt;
import io.github.amqpcontract.worker.handle.BatchAttempt;
import io.github.amqpcontract.worker.handle.DecodedMessage;
import io.github.amqpcontract.worker.handle.HandlerPipeline;
import io.github.amqpcontract.worker.handle.WorkerValues;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Does one task of the engine's on the calling thread, and gives the event that reports its end. */
record TaskRunner(QueuePlan plan, EngineShell shell, Limits limits, WorkerValues values) {
    /** In place of that event, for an attempt that goes on without the thread. */
    record Started(AsyncAttempt attempt, CompletableFuture<AttemptOutcome> outcome) implements EngineShell.Event {
        @Override
        public void apply(QueueEngine<ReceivedMessage> engine, long now) {}
    }

    EngineShell.Event run(HandlerTask<ReceivedMessage> task) {
        if (task.findsKeys()) {
            return findKeys(task);
        }
        return task.size() == 1 ? attemptAlone(task) : finished(task, attemptTogether(task));
    }

    private static EngineShell.Event finished(HandlerTask<ReceivedMessage> task, List<AttemptOutcome> outcomes) {
        return (engine, now) -> engine.handlerFinished(task, outcomes, now);
    }

    private EngineShell.Event findKeys(HandlerTask<ReceivedMessage> task) {
        List<@Nullable Object> keys = new ArrayList<>(task.size());
        for (int i = 0; i < task.size(); i++) {
            ReceivedMessage received = task.message(i);
            DecodedMessage decoded = task.caution() == Caution.CONDEMNED ? crashed() : decodeWithKey(received);
            if (decoded instanceof DecodedMessage.Refused refused
                    && refused.failure().kind() == FailureKind.POSTPONED) {
                return (engine, now) ->
                        engine.keysFound(task, keys, refused.failure().error().reason(), now);
            }
            keys.add(decoded instanceof DecodedMessage.Valid valid ? valid.key() : null);
            // Any other payload is decoded again when its turn comes.
            if (decoded instanceof DecodedMessage.Refused
                    || (received.isSmall() && received.stored.inMemory() != null)) {
                received.decoded = decoded;
            }
        }
        return (engine, now) -> engine.keysFound(task, keys, "", now);
    }

    private DecodedMessage decodeWithKey(ReceivedMessage received) {
        DecodedMessage decoded;
        try {
            decoded = plan.handlers().decode(received.load(), limits);
        } catch (IOException | OutOfMemoryError shortage) {
            return notLoaded(shortage);
        }
        return decoded instanceof DecodedMessage.Valid valid ? valid.pipeline().withKey(valid) : decoded;
    }

    private DecodedMessage.Refused crashed() {
        HandlerError error = values.error(
                FailureKind.CRASHED,
                "the worker's process or connection kept dying while this message was tried",
                null);
        return new DecodedMessage.Refused(null, new AttemptOutcome.Failure(FailureKind.CRASHED, error, false));
    }

    private EngineShell.Event attemptAlone(HandlerTask<ReceivedMessage> task) {
        DecodedMessage decoded = task.caution() == Caution.CONDEMNED ? crashed() : decode(task.message(0));
        if (!(decoded instanceof DecodedMessage.Valid valid)) {
            return finished(task, List.of(((DecodedMessage.Refused) decoded).outcome()));
        }
        Delivery<Object> delivery = delivery(task, 0, valid);
        announce(task, valid.pipeline());
        String outerCause = Causation.swap(delivery.messageId().orElse(null));
        try {
            if (valid.pipeline().holdsNoThread()) {
                return start(task, valid.pipeline(), delivery);
            }
            return finished(task, List.of(valid.pipeline().run(delivery, limits)));
        } finally {
            Causation.swap(outerCause);
        }
    }

    private Started start(HandlerTask<ReceivedMessage> task, HandlerPipeline pipeline, Delivery<Object> delivery) {
        AsyncAttempt attempt = new AsyncAttempt(pipeline, limits);
        CompletableFuture<AttemptOutcome> outcome = attempt.start(delivery);
        if (pipeline.timeout() == null) {
            return new Started(attempt, outcome);
        }
        // Its end is reported after those before it have been settled, and that wait must not time it out.
        return new Started(attempt, outcome.thenApply(ended -> {
            shell.tell((engine, now) -> engine.limitHandler(task, ChronoUnit.FOREVER.getDuration(), ended, now));
            return ended;
        }));
    }

    private List<AttemptOutcome> attemptTogether(HandlerTask<ReceivedMessage> task) {
        List<DecodedMessage> all = new ArrayList<>(task.size());
        List<Delivery<Object>> batch = new ArrayList<>(task.size());
        HandlerPipeline pipeline = null;
        for (int i = 0; i < task.size(); i++) {
            all.add(decode(task.message(i)));
            if (all.get(i) instanceof DecodedMessage.Valid valid) {
                pipeline = valid.pipeline();
                batch.add(delivery(task, i, valid));
            }
        }
        Iterator<AttemptOutcome> handled = Collections.emptyIterator();
        if (pipeline != null) {
            announce(task, pipeline);
            handled = BatchAttempt.run(pipeline, batch, limits).iterator();
        }
        List<AttemptOutcome> outcomes = new ArrayList<>(task.size());
        for (DecodedMessage decoded : all) {
            outcomes.add(decoded instanceof DecodedMessage.Refused refused ? refused.outcome() : handled.next());
        }
        return outcomes;
    }

    private DecodedMessage decode(ReceivedMessage received) {
        Encoded raw;
        try {
            raw = received.load();
        } catch (IOException | OutOfMemoryError shortage) {
            return notLoaded(shortage);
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
        return raw.headers().get(Names.NOT_BEFORE) instanceof Long due ? unlessEarly(decoded, due) : decoded;
    }

    /** No handler names more than a day, so a later time is not ours, and holds nothing up. */
    private DecodedMessage unlessEarly(DecodedMessage decoded, long due) {
        long left = due - shell.wallMillis();
        if (left <= 0 || left > TimeUnit.DAYS.toMillis(2)) {
            return decoded;
        }
        HandlerError error = values.error(FailureKind.POSTPONED, "its retry is not yet due", null);
        return new DecodedMessage.Refused(
                null, new AttemptOutcome.Failure(FailureKind.POSTPONED, error, false, Duration.ofMillis(left)));
    }

    private Delivery<Object> delivery(HandlerTask<ReceivedMessage> task, int index, DecodedMessage.Valid valid) {
        ReceivedMessage received = task.message(index);
        return values.delivery(
                valid.pipeline().source(),
                valid.payload(),
                valid.raw(),
                task.attempt(index),
                received.redelivered,
                received.channel.connection().broker());
    }

    private void announce(HandlerTask<ReceivedMessage> task, HandlerPipeline pipeline) {
        Duration timeout = pipeline.timeout();
        if (timeout != null) {
            AttemptOutcome timedOut = values.failed(
                    FailureKind.RETRYABLE, "the handler timed out after " + timeout.toMillis() + " ms", null);
            shell.tell((engine, now) -> engine.limitHandler(task, timeout, timedOut, now));
        }
        if (plan.policy().flow().watchesHandlers()) {
            shell.tell((engine, now) -> engine.handlerBegins(task, now));
        }
    }

    private DecodedMessage.Refused notLoaded(Throwable shortage) {
        HandlerError error = values.error(
                FailureKind.POSTPONED, "one could not be read from its temporary file: " + shortage, shortage);
        return new DecodedMessage.Refused(null, new AttemptOutcome.Failure(FailureKind.POSTPONED, error, false));
    }
}
