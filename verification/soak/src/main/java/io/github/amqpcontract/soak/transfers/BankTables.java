package io.github.amqpcontract.soak.transfers;

import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.soak.transfers.TransferContract.Transfer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/**
 * The bank's own tables, in SQL that each of the databases takes. No constraint stops a transfer from being credited
 * twice, or out of turn.
 */
final class BankTables {
    /** Few enough that two tellers often pay from one account at the same moment. */
    static final int ACCOUNTS = 200;

    private BankTables() {}

    /** The URL is in a file, which keeps its password off the command line. */
    static DataSource open(String urlFile, int connections) throws IOException {
        return ConnectionPools.open(Files.readString(Path.of(urlFile)), connections);
    }

    static void create(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE account (id int PRIMARY KEY, balance bigint DEFAULT 0, payments int DEFAULT 0)");
            statement.execute("CREATE TABLE debit (transfer bigint, payer int, payee int, cents bigint, turn int)");
            statement.execute("CREATE TABLE credit (transfer bigint, payer int, payee int, cents bigint, turn serial)");
            statement.execute(IntStream.range(0, ACCOUNTS)
                    .mapToObj(id -> "(" + id + ")")
                    .collect(Collectors.joining(", ", "INSERT INTO account (id) VALUES ", "")));
        }
    }

    /** The account's lock lasts until the commit, so a payer's turns are numbered in the order of their commits. */
    static void debit(Connection connection, Transfer transfer) throws SQLException {
        write(
                connection,
                "UPDATE account SET balance = balance - ?, payments = payments + 1 WHERE id = ?",
                transfer.cents(),
                transfer.payer());
        write(
                connection,
                "INSERT INTO debit SELECT ?, id, ?, ?, payments FROM account WHERE id = ?",
                transfer.id(),
                transfer.payee(),
                transfer.cents(),
                transfer.payer());
    }

    static void credit(Connection connection, Transfer transfer) throws SQLException {
        write(connection, "UPDATE account SET balance = balance + ? WHERE id = ?", transfer.cents(), transfer.payee());
        write(
                connection,
                "INSERT INTO credit (transfer, payer, payee, cents) VALUES (?, ?, ?, ?)",
                transfer.id(),
                transfer.payer(),
                transfer.payee(),
                transfer.cents());
    }

    private static void write(Connection connection, String sql, long... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setLong(i + 1, values[i]);
            }
            statement.executeUpdate();
        }
    }
}
