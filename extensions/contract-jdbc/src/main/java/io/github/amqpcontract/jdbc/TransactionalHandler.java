package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;

/**
 * A handler that writes to the database, in a transaction that an {@link Inbox} or an {@link OffsetStore} owns.
 *
 * @param <T> the payload
 */
@FunctionalInterface
public interface TransactionalHandler<T> {
    /**
     * Ok commits. Anything else rolls back, and then means what it does for a {@link Handler}, unless the database is at
     * fault: an outage postpones the message, and a conflict gets a few quick tries.
     *
     * @param connection for this call only. Closing it does nothing. Committing it, rolling it back other than to a
     *     savepoint, or turning auto-commit on fails, and dead-letters the message
     */
    @CheckReturnValue
    Result<Void, HandlerError> handle(Delivery<T> delivery, Connection connection) throws Throwable;
}
