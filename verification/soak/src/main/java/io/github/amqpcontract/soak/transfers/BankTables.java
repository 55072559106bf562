package io.github.amqpcontract.soak.transfers;

import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.soak.transfers.TransferContract.Transfer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** The bank's own tables. No constraint stops a transfer from being credited twice, or out of turn. */
final class BankTables {
    /** Few enough that two tellers often pay from one account at the same moment. */
    static final int ACCOUNTS = 200;

    private BankTables() {}

    /** The URL is in a file, which keeps its password off the command line. */
    static DataSource open(String urlFile, int connections) throws IOException {
        return Postgres.pool(Files.readString(Path.of(urlFile)), connections);
    }

    static void create(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE TABLE account (id int PRIMARY KEY, balance bigint DEFAULT 0, payments int DEFAULT 0);
                    CREATE TABLE debit (transfer bigint, payer int, payee int, cents bigint, turn int);
                    CREATE TABLE credit (transfer bigint, payer int, payee int, cents bigint, turn bigserial);
                    INSERT INTO account (id) SELECT generate_series(0, %d)""".formatted(ACCOUNTS - 1));
        }
    }

    /** The account's lock lasts until the commit, so a payer's turns are numbered in the order of their commits. */
    static void debit(Connection connection, Transfer transfer) throws SQLException {
        write(connection, transfer, """
                WITH t (id, payer, payee, cents) AS (VALUES (?, ?, ?, ?)),
                paid AS (UPDATE account a SET balance = balance - cents, payments = payments + 1
                         FROM t WHERE a.id = payer RETURNING payments)
                INSERT INTO debit SELECT t.*, payments FROM t, paid""");
    }

    static void credit(Connection connection, Transfer transfer) throws SQLException {
        write(connection, transfer, """
                WITH t (id, payer, payee, cents) AS (VALUES (?, ?, ?, ?)),
                paid AS (UPDATE account a SET balance = balance + cents FROM t WHERE a.id = payee)
                INSERT INTO credit SELECT * FROM t""");
    }

    private static void write(Connection connection, Transfer transfer, String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setLong(1, transfer.id());
            statement.setInt(2, transfer.payer());
            statement.setInt(3, transfer.payee());
            statement.setLong(4, transfer.cents());
            statement.executeUpdate();
        }
    }
}
