package io.github.amqpcontract.jdbc.once;

import io.github.amqpcontract.jdbc.sql.Sql;
import java.sql.SQLException;

/**
 * One message's record of having been handled. It is written in two steps, around the handler, so that it counts only
 * if the transaction held from one to the other.
 */
public interface Ledger {
    /** Locks the record, waiting for whoever else has it. False if the message was handled before. */
    boolean open(Sql sql) throws SQLException;

    /** Completes the record. False, or a failure, if the transaction that opened it is gone. */
    boolean complete(Sql sql) throws SQLException;
}
