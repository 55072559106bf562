package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.TransactionRunner;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs a handler's work in a transaction of Spring's, which repositories and templates on this thread then join. */
final class SpringTransactionRunner implements TransactionRunner {
    private static final int DEEPEST_CAUSE = 16;

    private final PlatformTransactionManager manager;
    private final DataSource dataSource;

    SpringTransactionRunner(PlatformTransactionManager manager, DataSource dataSource) {
        this.manager = manager;
        this.dataSource = TransactionalOutbox.managed(dataSource);
    }

    @Override
    public Result<Void, HandlerError> run(Function<Connection, Result<Void, HandlerError>> work) {
        TransactionStatus status = manager.getTransaction(TransactionDefinition.withDefaults());
        Result<Void, HandlerError> outcome;
        try {
            outcome = apply(work);
        } catch (RuntimeException | Error noConnection) {
            manager.rollback(status);
            throw noConnection;
        }
        if (outcome.isOk()) {
            outcome = commit(status);
        } else {
            manager.rollback(status);
        }
        return outcome.<Optional<Throwable>>match(none -> Optional.empty(), HandlerError::cause, Optional::of)
                .filter(SpringTransactionRunner::isOutage)
                .map(cause -> Handler.postpone("the database failed: " + cause, cause))
                .orElse(outcome);
    }

    private Result<Void, HandlerError> apply(Function<Connection, Result<Void, HandlerError>> work) {
        if (!TransactionSynchronizationManager.hasResource(dataSource)) {
            throw new IllegalStateException(
                    "The transaction manager, a " + manager.getClass().getSimpleName()
                            + ", has no connection of the application's DataSource. Make the database's manager @Primary.");
        }
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            return work.apply(connection);
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }

    /** JPA flushes here, and Spring rolls back by itself if that fails. */
    private Result<Void, HandlerError> commit(TransactionStatus status) {
        try {
            manager.commit(status);
            return Result.ok();
        } catch (RuntimeException failure) {
            return Handler.retry("the handler returned Ok, but its transaction did not commit: " + failure, failure);
        }
    }

    /**
     * Where there is an SQL state, contract-jdbc judges by that. Spring also calls it a resource failure when a value
     * is past one of the database's limits, which no wait would cure.
     */
    private static boolean isOutage(Throwable failure) {
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE)
                .toList();
        boolean hasState =
                causes.stream().anyMatch(cause -> cause instanceof SQLException sql && sql.getSQLState() != null);
        return causes.stream()
                .anyMatch(cause -> cause instanceof TransientDataAccessException
                        || cause instanceof RecoverableDataAccessException
                        || cause instanceof CannotCreateTransactionException
                        || cause instanceof CannotGetJdbcConnectionException
                        || (cause instanceof DataAccessResourceFailureException && !hasState));
    }
}
