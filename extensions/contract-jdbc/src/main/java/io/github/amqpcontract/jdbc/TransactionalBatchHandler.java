package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.util.List;

/**
 * A batch handler that writes to the database, in one transaction for the batch.
 *
 * @param <T> the payload
 */
@FunctionalInterface
public interface TransactionalBatchHandler<T> {
    /**
     * Ok commits. Anything else rolls back, and then means what it does for a {@link BatchHandler}, unless the database
     * is at fault: that postpones the messages.
     *
     * @param deliveries at least one, in the order of their arrival
     * @param connection as for a {@link TransactionalHandler}
     */
    @CheckReturnValue
    Result<Void, HandlerError> handle(List<Delivery<T>> deliveries, Connection connection) throws Throwable;
}
