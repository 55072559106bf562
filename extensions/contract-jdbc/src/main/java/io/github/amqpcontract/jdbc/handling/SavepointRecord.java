package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.jdbc.sql.SqlSession;
import java.sql.SQLException;

/** Records nothing. Its savepoint tells whether the transaction held while the handler ran. */
public enum SavepointRecord implements HandledRecord {
    INSTANCE;

    @Override
    public boolean open(SqlSession sql) throws SQLException {
        sql.execute("SAVEPOINT amqp_contract_handler");
        return true;
    }

    @Override
    public boolean complete(SqlSession sql) throws SQLException {
        return sql.dialect().releaseSavepoint(sql, "amqp_contract_handler");
    }
}
