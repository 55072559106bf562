package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.TransactionRunner;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs a handler's work in a transaction of Spring's, which repositories and templates on this thread then join. */
final class SpringTransactionRunner implements TransactionRunner {
    // Constants, which the compiler copies: classes that must do without contract-jdbc use them too.
    static final String TRANSACTION_NAME = "amqp-contract handler";
    static final String NOT_COMMITTED = "the handler returned Ok, but its transaction did not commit: ";

    private final PlatformTransactionManager manager;
    private final DataSource dataSource;
    private final DefaultTransactionDefinition definition = new DefaultTransactionDefinition();

    SpringTransactionRunner(PlatformTransactionManager manager, DataSource dataSource) {
        this.manager = manager;
        this.dataSource = DataSources.managed(dataSource);
        definition.setName(TRANSACTION_NAME);
    }

    /** A runner whose transactions have this isolation and timeout. */
    SpringTransactionRunner like(TransactionDefinition given) {
        SpringTransactionRunner runner = new SpringTransactionRunner(manager, dataSource);
        runner.definition.setIsolationLevel(given.getIsolationLevel());
        runner.definition.setTimeout(given.getTimeout());
        return runner;
    }

    @Override
    public Result<Void, HandlerError> run(Function<Connection, Result<Void, HandlerError>> work) {
        return RunningHandler.run(() -> inTransaction(work));
    }

    private Result<Void, HandlerError> inTransaction(Function<Connection, Result<Void, HandlerError>> work) {
        TransactionStatus status = manager.getTransaction(definition);
        Result<Void, HandlerError> outcome;
        try {
            outcome = apply(work);
        } catch (RuntimeException | Error noConnection) {
            manager.rollback(status);
            throw noConnection;
        }
        if (outcome.isOk()) {
            return commit(status);
        }
        manager.rollback(status);
        return outcome;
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
            return Handler.retry(NOT_COMMITTED + failure, failure);
        }
    }
}
