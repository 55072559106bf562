package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.SQLException;
import java.util.Optional;

/**
 * One message's record of having been handled. It is written in two steps, around the handler, so that it counts only
 * if the transaction held from one to the other.
 */
public interface HandledRecord {
    /** Locks the record, waiting for whoever else has it. False if the message was handled before. */
    boolean open(SqlSession sql) throws SQLException;

    /** Completes the record. False, or a failure, if the transaction that opened it is gone. */
    boolean complete(SqlSession sql) throws SQLException;

    /** A step that completes the record and commits in one round trip, if this database has one. */
    default Optional<Transaction.Work<Boolean>> completionWithCommit(SqlSession sql) {
        return Optional.empty();
    }
}
