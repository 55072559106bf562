package io.github.amqpcontract.spring;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.jdbc.Outbox;
import java.sql.Connection;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Adds to the {@link Outbox} in the calling thread's Spring transaction, such as a {@code @Transactional} method's.
 * Thread-safe.
 *
 * <p>An {@code add} is Ok with the message id. An Err means an invalid message, and leaves the transaction as it was.
 * With no transaction on the outbox's {@code DataSource} it is a Defect. A write that fails is one too, and then the
 * transaction cannot commit.
 */
public final class TransactionalOutbox {
    private final Outbox outbox;
    private final DataSource dataSource;

    /** One instance, which a transaction holds once however many messages it adds. */
    private final TransactionSynchronization waking;

    TransactionalOutbox(Outbox outbox, DataSource dataSource, Runnable wake) {
        this.outbox = outbox;
        this.dataSource = managed(dataSource);
        this.waking = new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                wake.run();
            }
        };
    }

    /** The source under which transaction managers keep their connection: they look through this proxy. */
    static DataSource managed(DataSource dataSource) {
        return dataSource instanceof TransactionAwareDataSourceProxy proxy
                ? Objects.requireNonNull(proxy.getTargetDataSource())
                : dataSource;
    }

    /** Adds a payload under a new message id, in no particular order. */
    @CheckReturnValue
    public <T> Result<String, ValidationError> add(Route<T> route, T payload) {
        return join(connection -> outbox.add(connection, route, payload));
    }

    /** Adds a message, in no particular order. */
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

    /** Removes a scheduled message if the transaction commits: see {@link Outbox#cancel}. */
    @CheckReturnValue
    public Result<Boolean, Void> cancel(Route<?> route, String messageId) {
        return join(connection -> outbox.cancel(connection, route, messageId));
    }

    private <V, E> Result<V, E> join(Function<Connection, Result<V, E>> write) {
        // Auto-commit would not tell: a pool may turn it off, and then nobody would commit the row.
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()
                || !TransactionSynchronizationManager.hasResource(dataSource)) {
            return Result.defect(new IllegalStateException("There is no transaction on the outbox's DataSource. Call it"
                    + " from a @Transactional method of another bean, or publish the message with the Client."));
        }
        Result<V, E> written = Result.<E>ok().flatMap(none -> {
            Connection connection = DataSourceUtils.getConnection(dataSource);
            try {
                return write.apply(connection);
            } finally {
                DataSourceUtils.releaseConnection(connection, dataSource);
            }
        });
        TransactionSynchronizationManager.registerSynchronization(
                written instanceof Result.Defect<?, ?> defect ? new Veto(defect.cause()) : waking);
        return written;
    }

    /** Spring rolls back for exceptions, and knows nothing of a Defect that the caller ignores. */
    private record Veto(Throwable cause) implements TransactionSynchronization {
        @Override
        public void beforeCommit(boolean readOnly) {
            // Not a TransactionException: Spring takes one of those to mean that the rollback has already happened.
            throw new IllegalStateException("Rolled back, as a message could not be added to the outbox", cause);
        }
    }
}
