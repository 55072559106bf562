package io.github.amqpcontract.spring;

import io.github.amqpcontract.jdbc.TransactionRunner;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Handler;

/**
 * Runs a lambda in a Spring transaction that commits before the ack, and only if it returns Ok, as {@code @Transactional}
 * does for a handler method. Thread-safe.
 *
 * <p>A failure at flush or commit is a failed attempt, which the queue's {@code Retry} covers. A transient failure or a
 * lost connection postpones the message, and uses no attempt. A failure that the handler swallowed is noticed on
 * PostgreSQL, MySQL and MariaDB. On the last two, a statement that commits by itself, such as {@code TRUNCATE}, looks like one.
 *
 * <p>The same holds in any bean for a {@code @Transactional} method that returns a handler's {@code Result} and begins its
 * transaction on a handler's thread. One with {@code REQUIRES_NEW}, or with another return type, commits by Spring's rules.
 */
public final class HandlerTransactions {
    private final TransactionRunner runner;

    HandlerTransactions(TransactionRunner runner) {
        this.runner = runner;
    }

    /** The handler in a transaction. A message that comes twice is handled twice: see {@link TransactionalInbox}. */
    public <T> Handler<T> around(Handler<T> handler) {
        return runner.around((delivery, connection) -> handler.handle(delivery));
    }

    /** As {@link #around}, with one transaction for each batch. */
    public <T> BatchHandler<T> aroundBatch(BatchHandler<T> handler) {
        return runner.<T>aroundBatch((deliveries, connection) -> handler.handle(deliveries));
    }
}
