package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.handling.HandlerTransaction;
import io.github.amqpcontract.jdbc.handling.TransactionMark;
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
     * otherwise rolls back. The work never throws. After a conflict, this is called again for the same message.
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
        HandlerTransaction transaction = new HandlerTransaction(this);
        return delivery ->
                transaction.handle(TransactionMark.INSTANCE, connection -> handler.handle(delivery, connection));
    }

    /** As {@link #around}, with one transaction for each batch. */
    default <T> BatchHandler<T> aroundBatch(TransactionalBatchHandler<T> handler) {
        HandlerTransaction transaction = new HandlerTransaction(this);
        return deliveries -> transaction.handleBatch(
                TransactionMark.INSTANCE, deliveries.size(), connection -> handler.handle(deliveries, connection));
    }
}
