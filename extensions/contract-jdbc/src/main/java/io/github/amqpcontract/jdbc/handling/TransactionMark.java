package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.jdbc.sql.SqlSession;
import java.sql.SQLException;

/** Records nothing. It only tells whether the transaction held while the handler ran. */
public enum TransactionMark implements HandledRecord {
    INSTANCE;

    @Override
    public boolean open(SqlSession sql) throws SQLException {
        sql.dialect().markTransaction(sql);
        return true;
    }

    @Override
    public boolean complete(SqlSession sql) throws SQLException {
        return sql.dialect().removeMark(sql);
    }
}
