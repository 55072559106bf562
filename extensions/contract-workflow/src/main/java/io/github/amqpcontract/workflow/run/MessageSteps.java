package io.github.amqpcontract.workflow.run;

import io.github.amqpcontract.Key;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.WorkflowEvent;
import io.github.amqpcontract.workflow.declared.Clause;
import io.github.amqpcontract.workflow.declared.StateRules;
import io.github.amqpcontract.workflow.store.InstanceKeys;
import io.github.amqpcontract.workflow.store.StoredInstance;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Handles one source's messages, each in the inbox's transaction. Reasons name the state and leave out the key, which may be
 * private. Thread-safe.
 */
public final class MessageSteps<S, T> implements Handler<T> {
    /** What an attempt is to count if it commits. */
    private static final Key<Set<WorkflowEvent>> ON_COMMIT = Key.named("workflow events");

    private final RunnerParts<S> parts;
    private final Source<T> source;
    private final Clause keyOf;
    private final boolean starts;
    private final Handler<T> once;

    public MessageSteps(RunnerParts<S> parts, Source<T> source, Clause keyOf, Inbox inbox) {
        this.parts = parts;
        this.source = source;
        this.keyOf = keyOf;
        this.starts = parts.table().start(source).isPresent();
        this.once = inbox.once((delivery, connection) -> new Attempt(delivery, connection).run());
    }

    @Override
    public Result<Void, HandlerError> handle(Delivery<T> delivery) throws Throwable {
        Set<WorkflowEvent> events = EnumSet.noneOf(WorkflowEvent.class);
        Result<Void, HandlerError> outcome = once.handle(delivery.with(ON_COMMIT, events));
        if (outcome.isOk() && !delivery.isMarkedRepeat()) {
            events.forEach(parts.counts()::add);
            parts.committed();
        }
        return outcome;
    }

    /** One transaction's work on one message. */
    private final class Attempt {
        private final Delivery<T> delivery;
        private final Connection connection;
        private final SqlSession sql;
        private final Set<WorkflowEvent> onCommit;

        Attempt(Delivery<T> delivery, Connection connection) throws SQLException {
            this.delivery = delivery;
            this.connection = connection;
            this.sql = new SqlSession(connection);
            this.onCommit = delivery.context(ON_COMMIT).orElseThrow();
            onCommit.clear();
        }

        Result<Void, HandlerError> run() {
            try {
                Result<String, String> key = InstanceKeys.textOf(keyOf.apply(null, delivery.payload()));
                if (key instanceof Result.Err<String, String> bad) {
                    parts.counts().add(WorkflowEvent.FAILED);
                    return Handler.reject("the message's key in " + parts.workflow() + " " + bad.error());
                }
                return apply(key.getOrThrow());
            } catch (SQLException failure) {
                // Only our own statements have run, so the message is not to blame, even if one waited too long.
                return Handler.postpone("the database failed: " + StoredText.line(failure), failure);
            } catch (RuntimeException thrown) {
                return failed(keyOf + " of " + parts.workflow(), thrown);
            }
        }

        private Result<Void, HandlerError> apply(String key) throws SQLException {
            Optional<StoredInstance> stored =
                    starts ? parts.rows().lockOrReserve(sql, key) : parts.rows().lock(sql, key);
            if (stored.isEmpty()) {
                return withoutInstance(key);
            }
            Result<S, String> state = parts.stateOf(stored.get());
            if (state instanceof Result.Err<S, String> unreadable) {
                // No fault of the message: it waits for a worker, or a deployment, that can read the state.
                parts.counts().add(WorkflowEvent.UNREADABLE);
                return Handler.postpone(unreadable.error(), null);
            }
            return inState(key, state.getOrThrow(), stored.get().ended())
                    .recoverDefect(failure -> Result.defect(parts.masked(stored.get(), failure)));
        }

        private Result<Void, HandlerError> withoutInstance(String key) throws SQLException {
            if (starts) {
                onCommit.add(WorkflowEvent.STARTED);
                return take(parts.workflow().step(source, delivery.payload()), key, null, false, "the start");
            }
            if (parts.table().ignoresUnknown(source)) {
                onCommit.add(WorkflowEvent.IGNORED);
                return Result.ok();
            }
            parts.counts().add(WorkflowEvent.EARLY);
            return Handler.retry(parts.workflow() + " has no instance for this " + Clause.nameOf(source)
                    + ". It has not started, or it ended too long ago");
        }

        private Result<Void, HandlerError> inState(String key, S state, boolean ended) throws SQLException {
            StateRules rules = parts.table().rulesOf(state).orElseThrow();
            if (ended) {
                onCommit.add(WorkflowEvent.LATE);
            }
            if (rules.on(source).isPresent()) {
                onCommit.add(WorkflowEvent.STEPPED);
                Result<Step<S>, String> step = parts.workflow().step(state, source, delivery.payload());
                return take(step, key, ended ? null : state, ended, rules.name());
            }
            if (rules.ignores(source)) {
                onCommit.add(WorkflowEvent.IGNORED);
                return Result.ok();
            }
            String rest = rules.name() + ", which has no transition for " + Clause.nameOf(source);
            parts.counts().add(ended ? WorkflowEvent.LATE : WorkflowEvent.UNEXPECTED);
            return ended
                    ? Handler.reject(
                            "the message is late: its instance of " + parts.workflow() + " has ended in " + rest)
                    : Handler.retry("the instance of " + parts.workflow() + " is in the state " + rest);
        }

        private Result<Void, HandlerError> take(
                Result<Step<S>, String> decided, String key, @Nullable S waitingIn, boolean ended, String where)
                throws SQLException {
            Throwable failure;
            if (decided instanceof Result.Defect<Step<S>, String> defect) {
                failure = defect.cause();
            } else {
                Step<S> step = decided.getOrThrow();
                String id = delivery.messageId().orElse("");
                try {
                    parts.writer().write(connection, sql, new StepWriter.Origin(key, waitingIn, false, id), step);
                    if (step.isEnd() && !ended) {
                        onCommit.add(WorkflowEvent.ENDED);
                    }
                    return Result.ok();
                } catch (RuntimeException invalid) {
                    failure = invalid;
                }
            }
            return failed("the step of " + parts.workflow() + " from " + where, failure);
        }

        private Result<Void, HandlerError> failed(String what, Throwable cause) {
            parts.counts().add(WorkflowEvent.FAILED);
            return Result.defect(
                    cause instanceof Error ? cause : new IllegalStateException(what + " failed: " + cause, cause));
        }
    }
}
