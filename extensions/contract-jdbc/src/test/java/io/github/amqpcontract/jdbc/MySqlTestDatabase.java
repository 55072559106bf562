package io.github.amqpcontract.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.databases.MySqlProduct;
import io.github.amqpcontract.databases.MySqlServer;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** MySQL or MariaDB, through one of the two drivers. {@code options} end the URL. */
record MySqlTestDatabase(MySqlProduct product, MySqlProduct driver, String options) implements TestDatabase {
    private static final Map<MySqlProduct, MySqlServer> SERVERS = new ConcurrentHashMap<>();

    /** A server's own driver has its defaults. The other one has the settings that could change what our SQL means. */
    static Stream<TestDatabase> withEachDriver(MySqlProduct product) {
        TestDatabase unusual = product == MySqlProduct.MYSQL
                ? new MySqlTestDatabase(
                        product,
                        MySqlProduct.MARIADB,
                        "&useAffectedRows=true&connectionTimeZone=-11:00&forceConnectionTimeZoneToSession=true"
                                + "&preserveInstants=true&useServerPrepStmts=true"
                                + "&sessionVariables=sql_mode='ANSI,NO_BACKSLASH_ESCAPES'")
                : new MySqlTestDatabase(
                        product,
                        MySqlProduct.MYSQL,
                        "&useAffectedRows=true&useServerPrepStmts=true&characterEncoding=latin1"
                                + "&rewriteBatchedStatements=true&sessionVariables=sql_mode='',"
                                + "innodb_snapshot_isolation=ON");
        return Stream.of(new MySqlTestDatabase(product, product, ""), unusual);
    }

    /** Its time zone is not UTC, and it does not wait for the disk. */
    MySqlServer server() {
        return SERVERS.computeIfAbsent(
                product,
                any -> MySqlServer.start(
                        product,
                        "default-time-zone=+09:00",
                        "innodb-flush-log-at-trx-commit=0",
                        "innodb-file-per-table=OFF",
                        "sync-binlog=0"));
    }

    @Override
    public DataSource create() {
        return ConnectionPools.open(server().newDatabase(driver) + options, 12);
    }

    @Override
    public AutoCloseable outage(DataSource source) {
        server().stop();
        return server()::resume;
    }

    @Override
    public void drop(DataSource source) {
        ((HikariDataSource) source).close();
    }

    /** The table of transactions would not do: it is not refreshed while someone reads it ten times a second. */
    @Override
    public long blockedTransactions(DataSource source) throws SQLException {
        return Transaction.run(source, sql -> sql.query("SHOW ENGINE INNODB STATUS", row -> row.getString("Status")))
                .get(0)
                .lines()
                .filter(line -> line.contains("TRX HAS BEEN WAITING"))
                .count();
    }

    @Override
    public String vendor() {
        return "mysql";
    }

    @Override
    public List<String> releasedFileDigests() {
        return List.of("b696a654200778e1", "4bca1fa2e8645af1");
    }

    @Override
    public String identity() {
        return "bigint AUTO_INCREMENT PRIMARY KEY";
    }

    @Override
    public String now() {
        return "UTC_TIMESTAMP(6)";
    }

    @Override
    public String shortLockTimeout() {
        return "SET SESSION innodb_lock_wait_timeout = 1";
    }

    @Override
    public List<String> statementTimeout() {
        return List.of(
                product == MySqlProduct.MYSQL ? "SET max_execution_time = 200" : "SET max_statement_time = 0.2",
                "SELECT 1 FROM effect WHERE SLEEP(60)");
    }

    @Override
    public String toString() {
        return product + " with the driver of " + driver;
    }
}
