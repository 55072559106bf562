package io.github.amqpcontract.spring;

import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** How far one of Spring's transactions has come, and whether it may still commit. Belongs to its thread. */
final class WatchedTransaction implements TransactionSynchronization {
    private enum Phase {
        OPEN,
        /** Spring has made its last call before the commit. JPA still flushes, and runs the entities' callbacks. */
        COMMITTING,
        COMMITTED
    }

    private final @Nullable Object connectionHolder;
    private final Runnable lastCheck;
    private Phase phase = Phase.OPEN;
    private @Nullable CommitRefused refusal;

    /** {@code lastCheck} throws if the transaction must not commit. */
    WatchedTransaction(DataSource dataSource, Runnable lastCheck) {
        this.connectionHolder = TransactionSynchronizationManager.getResource(dataSource);
        this.lastCheck = lastCheck;
    }

    /** Empty if this thread has no transaction there, or if its manager is no bean. */
    @SuppressWarnings("ReferenceEquality") // each transaction has a holder of its own
    static Optional<WatchedTransaction> on(DataSource dataSource) {
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            Object holder = TransactionSynchronizationManager.getResource(dataSource);
            for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
                if (each instanceof WatchedTransaction watched && watched.connectionHolder == holder) {
                    return Optional.of(watched);
                }
            }
        }
        return Optional.empty();
    }

    boolean isOpen() {
        return phase == Phase.OPEN;
    }

    boolean hasCommitted() {
        return phase == Phase.COMMITTED;
    }

    /** Makes the commit throw this, if the transaction is still open. The first reason stands. */
    void refuse(CommitRefused reason) {
        refusal = Objects.requireNonNullElse(refusal, reason);
    }

    /** Comes after every synchronization's {@code beforeCommit}, and so after the {@code BEFORE_COMMIT} listeners. */
    void beginCommit() {
        requireNotRefused();
        lastCheck.run();
        phase = Phase.COMMITTING;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        requireNotRefused();
    }

    @Override
    public void afterCommit() {
        phase = Phase.COMMITTED;
    }

    private void requireNotRefused() {
        if (refusal != null) {
            throw refusal;
        }
    }
}
