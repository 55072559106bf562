package io.github.amqpcontract.workflow.run;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.declared.StateRules;
import io.github.amqpcontract.workflow.declared.TransitionTable;
import io.github.amqpcontract.workflow.store.InstanceRows;
import io.github.amqpcontract.workflow.store.RowChange;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a step's state, timeout and messages in the transaction that has locked its instance. Thread-safe. */
public final class StepWriter<S> {
    private static final Logger LOG = LoggerFactory.getLogger(StepWriter.class);

    private final Workflow<S> workflow;
    private final TransitionTable table;
    private final InstanceRows rows;
    private final Outbox outbox;
    private final Duration keepEnded;
    private final Set<StateRules> warnedOf = ConcurrentHashMap.newKeySet();

    /**
     * The instance that takes a step.
     *
     * @param waitingIn its state, or null if it is new or has ended
     * @param causedBy the id of the message that leads to the step
     */
    record Origin(String key, @Nullable Object waitingIn, boolean timedOut, String causedBy) {}

    public StepWriter(
            Workflow<S> workflow, TransitionTable table, InstanceRows rows, Outbox outbox, Duration keepEnded) {
        this.workflow = workflow;
        this.table = table;
        this.rows = rows;
        this.outbox = outbox;
        this.keepEnded = keepEnded;
    }

    /**
     * The caller must roll back if this throws.
     *
     * @throws IllegalStateException if the step's state or one of its messages is invalid
     */
    void write(Connection connection, SqlSession sql, Origin origin, Step<S> step) throws SQLException {
        StateRules next = table.rulesOf(step.state()).orElseThrow();
        Encoded content = valid(workflow.schema().encode(step.state(), Limits.defaults()), next.name());
        Optional<String> tooLarge = sql.dialect().sizeProblem(sql, content.bodySize());
        if (tooLarge.isPresent()) {
            throw new IllegalStateException("the step's state " + next.name() + " " + tooLarge.get());
        }
        boolean stays = !step.isEnd() && table.rulesOf(origin.waitingIn()).equals(Optional.of(next));
        Duration wait = step.isEnd() ? keepEnded : step.timeout().orElse(null);
        boolean keepsTimeout = wait == null && stays && !origin.timedOut();
        if (wait == null && !keepsTimeout && !next.isWithoutTimeout() && warnedOf.add(next)) {
            LOG.warn(
                    "A step of {} leads to {} and sets no timeout, so the instance may wait for ever",
                    workflow,
                    next.name());
        }
        RowChange.Due due = keepsTimeout ? null : new RowChange.Due(wait, origin.causedBy());
        rows.write(sql, origin.key(), new RowChange(next.name(), content, step.isEnd(), !stays, due));
        send(connection, origin.key(), step.messages());
    }

    /** Partition keys are shared with other instances. One call locks them all, in an order that cannot deadlock. */
    private void send(Connection connection, String key, List<Outgoing<?>> messages) throws SQLException {
        List<Outgoing<?>> own =
                messages.stream().filter(message -> !isPartitioned(message)).toList();
        if (!own.isEmpty()) {
            String name = workflow.name() + "/" + key;
            String orderingKey = StoredText.keyProblem(name).isEmpty() ? name : StoredText.digest(name);
            valid(outbox.<Object>addAll(connection, own, payload -> orderingKey), own);
        }
        if (own.size() < messages.size()) {
            List<Outgoing<?>> partitioned =
                    messages.stream().filter(StepWriter::isPartitioned).toList();
            valid(outbox.addAll(connection, partitioned), partitioned);
        }
    }

    private static boolean isPartitioned(Outgoing<?> message) {
        return message.route().partitionKey().isPresent();
    }

    @CanIgnoreReturnValue
    private static <V> V valid(Result<V, ValidationError> result, Object what) throws SQLException {
        if (result instanceof Result.Err<V, ValidationError> invalid) {
            throw new IllegalStateException("the step's " + what + " cannot be written: " + invalid.error());
        }
        if (result instanceof Result.Defect<V, ValidationError> defect
                && defect.cause() instanceof SQLException failure) {
            throw failure;
        }
        return result.getOrThrow();
    }
}
