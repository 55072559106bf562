package io.github.amqpcontract.spring;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.jdbc.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Adds to the {@link Outbox} in the calling thread's Spring transaction, such as a {@code @Transactional} method's.
 * Thread-safe.
 *
 * <p>An {@code add} is Ok with the message id. An Err means an invalid message, and leaves the transaction as it was.
 * With no transaction on the outbox's {@code DataSource} it is a Defect. A write that fails is one too, and then the
 * transaction rolls back and its commit throws, whatever the caller does with the Defect.
 */
public final class TransactionalOutbox {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionalOutbox.class);

    private final Outbox outbox;
    private final DataSource dataSource;

    /** One instance, which a transaction holds once however many messages it adds. */
    private final TransactionSynchronization waking;

    TransactionalOutbox(Outbox outbox, DataSource dataSource, Runnable wake) {
        this.outbox = outbox;
        this.dataSource = DataSources.managed(dataSource);
        this.waking = new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                wake.run();
            }
        };
    }

    /** For a unit test of a bean that takes one; the starter makes an application's. Call that bean in a {@code TransactionTemplate}. */
    public static TransactionalOutbox of(DataSource dataSource) {
        return new TransactionalOutbox(Outbox.of(dataSource), dataSource, () -> {});
    }

    /** Adds a payload under a new message id, in the order of its partition key if it has one. */
    @CheckReturnValue
    public <T> Result<String, ValidationError> add(Route<T> route, T payload) {
        return join(connection -> outbox.add(connection, route, payload));
    }

    /** Adds a message, in the order of its partition key if it has one. */
    @CheckReturnValue
    public Result<String, ValidationError> add(Outgoing<?> message) {
        return join(connection -> outbox.add(connection, message));
    }

    /** Adds a message that goes out after all earlier ones with this key: see {@link Outbox#add(Connection, Outgoing, String)}. */
    @CheckReturnValue
    public Result<String, ValidationError> add(Outgoing<?> message, String orderingKey) {
        return join(connection -> outbox.add(connection, message, orderingKey));
    }

    /** Adds bytes as they are, in no particular order. */
    @CheckReturnValue
    public Result<String, ValidationError> add(Encoded message) {
        return join(connection -> outbox.add(connection, message));
    }

    /** As {@link #add(Encoded)}, in the order of this key. */
    @CheckReturnValue
    public Result<String, ValidationError> add(Encoded message, String orderingKey) {
        return join(connection -> outbox.add(connection, message, orderingKey));
    }

    /** Adds several messages, and locks their keys in a fixed order: see {@link Outbox#addAll(Connection, List)}. */
    @CheckReturnValue
    public Result<List<String>, ValidationError> addAll(List<? extends Outgoing<?>> messages) {
        return join(connection -> outbox.addAll(connection, messages));
    }

    /** As {@link #addAll(List)}, under the ordering keys that this function finds in the payloads. */
    @CheckReturnValue
    public <T> Result<List<String>, ValidationError> addAll(
            List<? extends Outgoing<? extends T>> messages, Function<? super T, String> orderingKey) {
        return join(connection -> outbox.<T>addAll(connection, messages, orderingKey));
    }

    /** Removes a scheduled message if the transaction commits: see {@link Outbox#cancel}. */
    @CheckReturnValue
    public Result<Boolean, Void> cancel(Route<?> route, String messageId) {
        return join(connection -> outbox.cancel(connection, route, messageId));
    }

    private <V, E> Result<V, E> join(Function<Connection, Result<V, E>> write) {
        Optional<WatchedTransaction> transaction = WatchedTransaction.on(dataSource);
        // Auto-commit would not tell: a pool may turn it off, and then nobody would commit the row.
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()
                || !TransactionSynchronizationManager.hasResource(dataSource)
                || transaction.filter(WatchedTransaction::hasCommitted).isPresent()) {
            var misuse = new IllegalStateException("There is no transaction on the outbox's DataSource. Call it from a"
                    + " @Transactional method of another bean or a BEFORE_COMMIT listener, or use the Client.");
            // Nothing can roll back, so a caller who ignores the Defect would never hear of it.
            LOG.error("The outbox was not written to", misuse);
            return Result.defect(misuse);
        }
        Result<V, E> written = withConnection(write);
        if (written instanceof Result.Defect<?, ?> defect) {
            var refusal = new CommitRefused("the outbox could not be written to", defect.cause());
            transaction
                    .filter(WatchedTransaction::isOpen)
                    .ifPresentOrElse(open -> open.refuse(refusal), () -> abort(refusal));
        } else {
            TransactionSynchronizationManager.registerSynchronization(waking);
        }
        return written;
    }

    /**
     * Spring will ask us nothing more before it commits, and by then heeds no rollback-only mark. On a closed connection,
     * later writes and the commit fail.
     */
    private void abort(CommitRefused refusal) {
        LOG.error("Closing the transaction's connection, so that its commit fails", refusal);
        RunningHandler handler = RunningHandler.current();
        if (handler != null) {
            handler.aborted(refusal);
        }
        var unused = withConnection(connection -> {
            try (connection) {
                connection.rollback();
            } catch (SQLException failure) {
                refusal.addSuppressed(failure);
            }
            return Result.ok();
        });
    }

    private <V, E> Result<V, E> withConnection(Function<Connection, Result<V, E>> work) {
        return Result.<E>ok().flatMap(none -> {
            Connection connection = DataSourceUtils.getConnection(dataSource);
            try {
                return work.apply(connection);
            } finally {
                DataSourceUtils.releaseConnection(connection, dataSource);
            }
        });
    }
}
