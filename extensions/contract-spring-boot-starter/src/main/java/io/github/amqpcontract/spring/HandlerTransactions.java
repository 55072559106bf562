package io.github.amqpcontract.spring;

import io.github.amqpcontract.jdbc.TransactionRunner;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Handler;

/**
 * Runs a handler in a Spring transaction that commits before the ack, and only if the handler returns Ok. A plain
 * {@code @Transactional} method cannot do that, since Spring rolls back for exceptions and not for results. Thread-safe.
 *
 * <p>A failure at flush or commit is a failed attempt, which the queue's {@code Retry} covers. A transient failure or a
 * lost connection postpones the message, and uses no attempt.
 */
public final class HandlerTransactions {
    private final TransactionRunner runner;

    HandlerTransactions(TransactionRunner runner) {
        this.runner = runner;
    }

    /** The handler in a transaction. A message that comes twice is handled twice: see {@link TransactionalInbox}. */
    public <T> Handler<T> around(Handler<T> handler) {
        return new ConnectionHoldingHandler<>(runner.around((delivery, connection) -> handler.handle(delivery)));
    }

    /** As {@link #around}, with one transaction for each batch. */
    public <T> BatchHandler<T> aroundBatch(BatchHandler<T> handler) {
        return new ConnectionHoldingHandler.Batch<>(
                runner.<T>aroundBatch((deliveries, connection) -> handler.handle(deliveries)));
    }
}
