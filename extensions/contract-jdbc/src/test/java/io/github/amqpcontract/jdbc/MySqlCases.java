package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.databases.MySqlProduct;
import io.github.amqpcontract.databases.MySqlServer;
import io.github.amqpcontract.jdbc.handling.DataSourceTransactions;
import io.github.amqpcontract.jdbc.outbox.OutboxStatements;
import io.github.amqpcontract.jdbc.outbox.ScheduledRows;
import io.github.amqpcontract.jdbc.sql.CandidateRow;
import io.github.amqpcontract.jdbc.sql.PendingRowQueries;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What only MySQL and MariaDB do. Its name keeps it out of {@code ./run test}, and {@code ./run databases} asks for it. */
@AmqpTest
class MySqlCases extends DatabaseTest {
    private final Delivery<Bank.Entry> delivery =
            Delivery.of(Bank.BOOK, new Bank.Entry("a", 1)).getOrThrow();

    @Test
    void aDeadlockPostponesTheMessage() throws Throwable {
        assertPostponed(handle((message, connection) -> {
            loseADeadlock(connection);
            return Result.ok();
        }));
    }

    @Test
    void aSwallowedDeadlockCommitsNoneOfTheWritesAfterIt() throws Throwable {
        Result<Void, HandlerError> outcome = handle((message, connection) -> {
            assertThatThrownBy(() -> loseADeadlock(connection)).hasMessageContaining("Deadlock");
            return write(connection, "the rest");
        });

        assertThat(error(outcome).reason()).contains("rolled back");
        handle((message, connection) -> write(connection, "whole")).getOrThrow();
        assertThat(effects()).containsExactly("whole");
    }

    @Test
    void aSwallowedDeadlockIsAFailedAttemptWithoutAnInboxToo() throws Throwable {
        TransactionRunner transactions = new DataSourceTransactions(database);
        TransactionalHandler<Bank.Entry> swallowing = (message, connection) -> {
            assertThatThrownBy(() -> loseADeadlock(connection)).hasMessageContaining("Deadlock");
            return write(connection, "the rest");
        };

        assertThat(error(transactions.around(swallowing).handle(delivery)).reason())
                .contains("rolled back");
        transactions
                .<Bank.Entry>around((message, connection) -> write(connection, "whole"))
                .handle(delivery)
                .getOrThrow();
        assertThat(effects()).containsExactly("whole");
    }

    @Test
    void aRowThatExistsIsNotTakenForNewWhenTheDriverCountsEveryUpsertAsOne() throws Throwable {
        String url = server().newDatabase(MySqlProduct.MYSQL) + "&compensateOnDuplicateKeyUpdateCounts=true";
        database = closeAfter(ConnectionPools.open(url, 2));
        JdbcSchema.migrate(database).getOrThrow();
        execute("CREATE TABLE counted (id int PRIMARY KEY, tries int DEFAULT 0)");
        Transaction.Work<Boolean> insert =
                sql -> sql.dialect().insertCounted(sql, "INSERT INTO counted (id) VALUES (1)", "tries");

        handle((message, connection) -> Result.ok()).getOrThrow();
        handle((message, connection) -> Result.defect(new AssertionError("a repeat ran")))
                .getOrThrow();

        assertThat(Transaction.run(database, insert)).isTrue();
        assertThat(Transaction.run(database, insert)).isFalse();
    }

    @Test
    void aKilledQueryPostponesTheMessage() throws Throwable {
        assertPostponed(handle((message, connection) -> {
            write(connection, "partial");
            SqlSession sql = new SqlSession(connection);
            long session = sql.numbers("SELECT CONNECTION_ID()").get(0);
            Future<?> unused = inBackground(() -> {
                eventually(() -> assertThat(
                                column("SELECT state FROM information_schema.processlist WHERE id = " + session))
                        .containsExactly("User sleep"));
                server().administer("KILL QUERY " + session);
                return true;
            });
            sql.execute("SELECT 1 FROM effect WHERE SLEEP(60)");
            return Result.ok();
        }));
    }

    @Test
    void aServerThatTurnsReadOnlyUnderAHandlerPostponesTheMessage() throws Throwable {
        closeAfter(() -> server().administer("SET GLOBAL read_only = OFF"));

        assertPostponed(handle((message, connection) -> {
            server().administer("SET GLOBAL read_only = ON");
            return write(connection, "refused");
        }));
    }

    /** MariaDB's driver throws an SQLTransientConnectionException for any state that it does not know. */
    @Test
    void anErrorThatATriggerWouldSignalIsTheMessagesOwn() throws Throwable {
        assertThat(defect(handle((message, connection) -> {
                    new SqlSession(connection).execute("SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'overdrawn'");
                    return Result.ok();
                })))
                .hasMessageContaining("overdrawn");
    }

    @Test
    void aBodyBeyondThePacketLimitIsAnErrAndOneWithinItGoesOut(TestBroker broker) throws Exception {
        String former = column("SELECT @@GLOBAL.max_allowed_packet").get(0);
        closeAfter(() -> server().administer("SET GLOBAL max_allowed_packet = " + former));
        server().administer("SET GLOBAL max_allowed_packet = " + (2 << 20));
        usePoolOfOne();
        // Zeros have to be escaped, so they take the most room.
        int fits = (1 << 20) - (5 << 10);

        commit(connection -> {
            assertThat(error(outbox.add(connection, zeros(1 << 20), "k")).toString())
                    .contains("body", "max_allowed_packet is 2097152");
            outbox.add(connection, zeros(fits), "k").getOrThrow();
        });

        start(eager(broker.client(Bank.CONTRACT)));
        assertThat(broker.take("ledger", 1).get(0).body()).hasSize(fits);
        awaitBacklog(0, 0);
    }

    @Test
    void aPooledSessionKeepsItsIsolationLevelAndIdleTimeout(TestBroker broker) throws Exception {
        var other = database;
        usePoolOfOne();
        String settings = "SELECT CONCAT(CONNECTION_ID(), ' ', @@SESSION.wait_timeout)";
        List<String> before = column(settings);
        post(Bank.POSTED, "a", 1, 2);
        try (OutboxDispatcher dispatcher = start(eager(broker.client(Bank.CONTRACT)))) {
            awaitBacklog(0, 0);
        }

        commit(connection -> {
            SqlSession sql = new SqlSession(connection);
            assertThat(sql.numbers("SELECT id FROM effect")).isEmpty();
            Transaction.run(other, session -> session.update("INSERT INTO effect (what) VALUES ('later')"));
            assertThat(sql.numbers("SELECT id FROM effect"))
                    .as("a repeatable read")
                    .isEmpty();
        });
        assertThat(column(settings)).isEqualTo(before);
    }

    @Test
    void aDispatcherLeavesAScheduledRowThatACancelIsWaitingFor() throws Exception {
        commit(connection -> {
            for (int number = 1; number <= 3; number++) {
                outbox.add(connection, Bank.entry(Bank.POSTED, "a", number).delay(Duration.ofDays(1)))
                        .getOrThrow();
            }
        });
        execute("UPDATE amqp_outbox_scheduled SET due_at = '2000-01-01'");

        try (Connection cancelling = begin();
                Transaction dispatcher = Transaction.begin(database)) {
            SqlSession sql = dispatcher.sql();
            sql.dialect().beginOwnTransaction(sql);
            // The cancel comes just after the dispatcher has locked the row.
            assertThat(sql.numbers(
                            "SELECT id FROM amqp_outbox_scheduled FORCE INDEX (PRIMARY) WHERE id = 2 FOR UPDATE"))
                    .hasSize(1);
            Future<Boolean> cancelled = inBackground(
                    () -> outbox.cancel(cancelling, Bank.POSTED, "a2").getOrThrow());
            awaitBlockedTransaction();

            ScheduledRows.moveDue(sql, 10);
            dispatcher.commit();

            assertThat(cancelled.get()).isTrue();
            cancelling.commit();
        }
        assertThat(column("SELECT CAST(message_id AS CHAR) FROM amqp_outbox")).containsExactlyInAnyOrder("a1", "a3");
        assertThat(column("SELECT id FROM amqp_outbox_scheduled")).isEmpty();
    }

    /** On MySQL, which has no such setting, this runs at plain REPEATABLE READ. */
    @Test
    void ourRowsMayChangeAfterATransactionsSnapshotUnderSnapshotIsolation() throws Throwable {
        post(Bank.POSTED, "pruned", 1, 1);
        try (Connection connection = begin()) {
            SqlSession sql = new SqlSession(connection);
            sql.execute("SET @unused = 0 /*M! , innodb_snapshot_isolation = ON */");
            assertThat(sql.numbers("SELECT id FROM effect")).isEmpty();
            outbox.prune(Duration.ZERO).getOrThrow();
            post(Bank.POSTED, "new", 1, 1);
            commit(other -> outbox.add(other, Bank.entry(Bank.POSTED, "a", 1).delay(Duration.ofDays(1)))
                    .getOrThrow());
            handle((message, other) -> write(other, "first")).getOrThrow();

            outbox.add(connection, Bank.entry(Bank.POSTED, "pruned", 2), "pruned")
                    .getOrThrow();
            outbox.add(connection, Bank.entry(Bank.POSTED, "new", 2), "new").getOrThrow();
            assertThat(outbox.cancel(connection, Bank.POSTED, "a1").getOrThrow())
                    .isTrue();
            Inbox.of(database)
                    .transactions(work -> work.apply(connection))
                    .<Bank.Entry>once((message, same) -> write(same, "repeat"))
                    .handle(delivery)
                    .getOrThrow();
            connection.commit();
        }

        assertThat(effects()).containsExactly("first");
        awaitBacklog(4, 0);
    }

    @Test
    void aMigrationThatBrokeOffIsFinishedByTheNextAndLeavesNoLock() throws Exception {
        post(Bank.POSTED, "a", 1, 1);
        execute("DROP TABLE amqp_inbox, amqp_stream_offset");
        execute("DELETE FROM amqp_schema_version");

        assertThat(JdbcSchema.migrate(database).getOrThrow()).isEqualTo(4);

        assertThat(column("SELECT IS_FREE_LOCK('amqp-contract schema upgrade')"))
                .containsExactly("1");
        assertThat(column("SELECT source FROM amqp_inbox")).isEmpty();
        awaitBacklog(1, 0);
    }

    /** The server's statistics still say that the table is empty, as they do when a backlog builds up quickly. */
    @Test
    void findingRowsDoesNotReadThroughABacklog() throws Exception {
        execute("ALTER TABLE amqp_outbox STATS_AUTO_RECALC = 0");
        String digits = "(SELECT 0 AS n UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4)";
        execute("INSERT INTO amqp_outbox (ordering_key, message_id, exchange, routing_key, envelope, body)"
                + " SELECT ELT(k.n + 1, '', 'a', 'b', 'c', 'd'), '', '', '', '', ''"
                + " FROM %s k, %<s a, %<s b, %<s c, %<s d, %<s e".formatted(digits));

        Transaction.run(database, sql -> {
            PendingRowQueries queries = sql.dialect().pendingRows();
            long before = indexReads(sql);

            assertThat(queries.heads(sql, "", 10)).map(CandidateRow::key).containsExactly("a", "b", "c", "d");
            assertThat(queries.runs(sql, List.of("b", "d"), 5)).hasSize(10);
            assertThat(queries.unkeyed(sql, 10_000, 5)).hasSize(5);
            assertThat(queries.lastKey(sql)).isEqualTo("d");
            assertThat(OutboxStatements.prune(sql, Duration.ZERO).rows()).isZero();

            assertThat(indexReads(sql) - before).as("of 3125 rows for each key").isLessThan(1500);
            return true;
        });
    }

    private static long indexReads(SqlSession sql) throws SQLException {
        return sql
                .query("SHOW SESSION STATUS WHERE Variable_name REGEXP '^Handler_(read|icp)'", row -> row.getLong(2))
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    /** InnoDB rolls back the transaction that has written less, which is the handler's. */
    private void loseADeadlock(Connection connection) throws Exception {
        try (Connection rival = begin()) {
            for (int i = 0; i < 50; i++) {
                write(rival, "rival");
            }
            lock(rival, "x");
            lock(connection, "y");
            Future<?> waiting = inBackground(() -> {
                lock(rival, "y");
                return true;
            });
            awaitBlockedTransaction();
            try {
                lock(connection, "x");
            } finally {
                waiting.get();
                rival.rollback();
            }
        }
    }

    private static void lock(Connection connection, String key) throws SQLException {
        SqlSession sql = new SqlSession(connection);
        sql.dialect().lockOrderingKey(sql, key);
    }

    /** Its one session is new, and is the one that everything gets. */
    private void usePoolOfOne() {
        database = closeAfter(ConnectionPools.open(((HikariDataSource) database).getJdbcUrl(), 1));
        outbox = Outbox.of(database);
    }

    private static Encoded zeros(int bytes) {
        return Encoded.builder("bank", "posted").body(new byte[bytes]).build();
    }

    private MySqlServer server() {
        return ((MySqlTestDatabase) engine).server();
    }

    private Result<Void, HandlerError> handle(TransactionalHandler<Bank.Entry> handler) throws Throwable {
        return Inbox.of(database).once(handler).handle(delivery);
    }

    private static void assertPostponed(Result<Void, HandlerError> outcome) {
        assertThat(error(outcome).reason()).startsWith("the database failed");
    }
}
