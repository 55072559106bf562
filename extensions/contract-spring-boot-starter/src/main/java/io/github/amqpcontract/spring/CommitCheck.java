package io.github.amqpcontract.spring;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Finds out before a handler's commit whether its transaction still stands. After a failure that the handler has swallowed,
 * PostgreSQL answers the commit with a rollback and no error. After a deadlock, MySQL commits only the later writes.
 */
final class CommitCheck {
    private static final Logger LOG = LoggerFactory.getLogger(CommitCheck.class);
    private static final String SAVEPOINT = "SAVEPOINT amqp_contract_method";

    private CommitCheck() {}

    /** Call it as the transaction begins. It never throws; what it gives throws {@link CommitRefused}. */
    static Runnable begin(DataSource dataSource) {
        try {
            // Asking for the connection now would choose the database before the handler has.
            if (TransactionSynchronizationManager.hasResource(dataSource) && !DataSources.choosesLate(dataSource)) {
                return begin(DataSourceUtils.getConnection(dataSource), dataSource);
            }
        } catch (SQLException | RuntimeException failure) {
            LOG.debug("The transaction cannot be checked. If its connection is dead, its commit fails anyway", failure);
        }
        return CommitCheck::requireNotInterrupted;
    }

    private static Runnable begin(Connection connection, DataSource dataSource) throws SQLException {
        try {
            return switch (connection.getMetaData().getDatabaseProductName()) {
                case "PostgreSQL" -> () -> require(connection, "SELECT 1");
                case "MySQL", "MariaDB" -> {
                    execute(connection, SAVEPOINT);
                    yield () -> require(connection, "RELEASE " + SAVEPOINT);
                }
                default -> CommitCheck::requireNotInterrupted;
            };
        } finally {
            // The transaction keeps it open.
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }

    private static void require(Connection connection, String sql) {
        requireNotInterrupted();
        try {
            execute(connection, sql);
        } catch (SQLException failure) {
            throw new CommitRefused(
                    "the database had already rolled back or ended the transaction. Let its exceptions through, or"
                            + " roll back to a savepoint after one",
                    failure);
        }
    }

    /** The worker has taken the message back, and its key may have moved on. */
    private static void requireNotInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CommitRefused("the handler was interrupted", null);
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
