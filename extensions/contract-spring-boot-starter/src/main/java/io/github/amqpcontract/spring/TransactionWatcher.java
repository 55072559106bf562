package io.github.amqpcontract.spring;

import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.function.SingletonSupplier;

/**
 * Follows the transactions of one manager, if they are on a {@code DataSource}. Each gets a {@link WatchedTransaction}. One
 * that a handler begins also waits for its share of the pool, and is checked before its commit. Thread-safe.
 */
final class TransactionWatcher implements TransactionExecutionListener {
    private final Supplier<Optional<DataSource>> dataSource;
    private final Function<DataSource, Optional<Semaphore>> shares;

    TransactionWatcher(ConfigurableTransactionManager manager, Function<DataSource, Optional<Semaphore>> shares) {
        // JPA's manager learns its DataSource only as it is initialized.
        this.dataSource = SingletonSupplier.of(() -> dataSourceOf(manager))::obtain;
        this.shares = shares;
    }

    /** The managers of JDBC, JPA and Hibernate have this property, and no type in common that declares it. */
    private static Optional<DataSource> dataSourceOf(ConfigurableTransactionManager manager) {
        BeanWrapper properties = PropertyAccessorFactory.forBeanPropertyAccess(manager);
        return properties.isReadableProperty("dataSource")
                        && properties.getPropertyValue("dataSource") instanceof DataSource found
                ? Optional.of(found)
                : Optional.empty();
    }

    @Override
    public void beforeBegin(TransactionExecution transaction) {
        RunningHandler handler = RunningHandler.current();
        if (handler != null && transaction.isNewTransaction()) {
            dataSource.get().flatMap(shares).ifPresent(pool -> handler.begin(transaction, pool));
        }
    }

    /** It must not throw: Spring would leave the transaction bound to the thread. */
    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        if (failure != null) {
            end(transaction);
        } else if (transaction.isNewTransaction() && TransactionSynchronizationManager.isSynchronizationActive()) {
            dataSource.get().ifPresent(database -> watch(transaction, database));
        }
    }

    @Override
    public void beforeCommit(TransactionExecution transaction) {
        if (transaction.isNewTransaction()) {
            dataSource.get().flatMap(WatchedTransaction::on).ifPresent(WatchedTransaction::beginCommit);
        }
    }

    @Override
    public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
        end(transaction);
    }

    @Override
    public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
        RunningHandler handler = RunningHandler.current();
        if (handler != null && failure != null && transaction.isNewTransaction()) {
            handler.rollbackFailed(failure);
        }
        end(transaction);
    }

    private static void watch(TransactionExecution transaction, DataSource database) {
        Runnable check = needsCheck(transaction) ? CommitCheck.begin(database) : () -> {};
        TransactionSynchronizationManager.registerSynchronization(new WatchedTransaction(database, check));
    }

    /** contract-jdbc checks our own transactions, and no code of the user's runs in a repository's. */
    private static boolean needsCheck(TransactionExecution transaction) {
        String name = transaction.getTransactionName();
        return RunningHandler.current() != null
                && !transaction.isReadOnly()
                && !name.equals(SpringTransactionRunner.TRANSACTION_NAME)
                && !name.startsWith("org.springframework.data.");
    }

    private static void end(TransactionExecution transaction) {
        RunningHandler handler = RunningHandler.current();
        if (handler != null) {
            handler.end(transaction);
        }
    }
}
