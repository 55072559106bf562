package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.handling.HandlerTransaction;
import io.github.amqpcontract.jdbc.handling.SavepointRecord;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.util.function.Function;

/**
 * Lets a framework own the transaction in which a handler runs, so that its repositories write in it too. Give one to
 * {@link Inbox#transactions} or {@link OffsetStore#transactions}. The Spring Boot starter has one for Spring.
 */
@FunctionalInterface
public interface TransactionRunner {
    /**
     * Begins a transaction on this thread and applies the work to its connection. It commits if the work is Ok, and
     * otherwise rolls back. The work never throws.
     *
     * @return the work's result, or what a failed commit is to mean for the message
     * @throws Exception if the transaction cannot begin or roll back, which postpones the message
     */
    @CheckReturnValue
    Result<Void, HandlerError> run(Function<Connection, Result<Void, HandlerError>> work) throws Exception;

    /**
     * A handler that runs this one in a transaction, and commits before the ack. An outage of the database postpones
     * the message, as in an {@link Inbox}. Nothing is recorded, so a message that comes twice is handled twice.
     */
    default <T> Handler<T> around(TransactionalHandler<T> handler) {
        return delivery -> HandlerTransaction.handle(
                this, SavepointRecord.INSTANCE, connection -> handler.handle(delivery, connection));
    }

    /** As {@link #around}, with one transaction for each batch. */
    default <T> BatchHandler<T> aroundBatch(TransactionalBatchHandler<T> handler) {
        return deliveries -> HandlerTransaction.handleBatch(
                this,
                SavepointRecord.INSTANCE,
                deliveries.size(),
                connection -> handler.handle(deliveries, connection));
    }
}
