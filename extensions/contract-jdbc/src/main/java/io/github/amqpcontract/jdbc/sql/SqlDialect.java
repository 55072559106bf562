package io.github.amqpcontract.jdbc.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** The supported databases. */
public enum SqlDialect {
    POSTGRESQL,
    H2;

    static SqlDialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "H2" -> H2;
            default ->
                throw new SQLFeatureNotSupportedException(
                        "contract-jdbc works with PostgreSQL and H2, and this connection is to " + product);
        };
    }
}
