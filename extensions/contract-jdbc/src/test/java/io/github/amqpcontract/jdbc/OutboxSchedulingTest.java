package io.github.amqpcontract.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Messages that wait in the database for their time. */
@AmqpTest
class OutboxSchedulingTest extends DatabaseTest {
    @Test
    void aMessageArrivesAtItsTimeHoweverLongItsTransactionHasBeenOpen(TestBroker broker) throws Exception {
        start(eager(broker.client(Bank.CONTRACT)));
        Instant due;
        try (Connection connection = begin()) {
            write(connection, "opens the transaction");
            Instant opened = Instant.now();
            eventually(() -> assertThat(Instant.now()).isAfter(opened.plusMillis(400)));
            due = Instant.now().plusMillis(500);
            outbox.add(
                            connection,
                            entry("a").delay(ofMillis(500)).header("kept", 1).priority(3))
                    .getOrThrow();
            outbox.add(connection, entry("b").at(due)).getOrThrow();
            connection.commit();
        }
        eventually(() -> assertThat(broker.depth("ledger")).isPositive());
        assertThat(Instant.now()).isAfter(due);
        assertThat(broker.take("ledger", 2)).anySatisfy(message -> {
            assertThat(message.routingKey()).isEqualTo("posted");
            assertThat(message.headers()).containsEntry("kept", 1);
            assertThat(message.priority()).hasValue(3);
        });
        assertThat(scheduled()).isZero();
    }

    @Test
    void oneThatIsNotDueHoldsUpNoKeyAndIsNoBacklog(TestBroker broker) throws Exception {
        commit(connection ->
                outbox.add(connection, entry("a").delay(ofDays(366)), "a").getOrThrow());
        awaitBacklog(0, 0);
        assertThat(outbox.backlog().getOrThrow().oldest()).isEmpty();
        post(Bank.POSTED, "a", 2, 3);
        commit(connection -> outbox.add(
                        connection, Bank.entry(Bank.POSTED, "a", 4).at(Instant.MIN), "a")
                .getOrThrow());

        start(eager(broker.client(Bank.CONTRACT)));

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).containsExactly("a2", "a3", "a4");
        assertThat(scheduled()).isEqualTo(1);
    }

    @Test
    void oneThatIsOverdueShowsInTheBacklogAndCanStillBeCancelled() throws Exception {
        commit(connection ->
                outbox.add(connection, entry("a").delay(ofMillis(1))).getOrThrow());

        awaitBacklog(1, 0);
        assertThat(outbox.backlog().getOrThrow().oldest().orElseThrow().messageId())
                .isEqualTo("a1");
        assertThat(cancel(Bank.POSTED, "a1")).isTrue();
        awaitBacklog(0, 0);
    }

    @Test
    void schedulingAndCancellingRollBackWithTheirTransaction() throws Exception {
        commit(connection -> outbox.add(connection, entry("a").delay(ofDays(1))).getOrThrow());

        try (Connection connection = begin()) {
            Outgoing<Bank.Entry> message = entry("b");
            outbox.add(connection, message.delay(ofDays(1))).getOrThrow();
            boolean cancelled = outbox.cancel(connection, Bank.POSTED, "a1").getOrThrow();
            assertThat(cancelled).isTrue();
            connection.rollback();
        }

        assertThat(cancel(Bank.POSTED, "b1")).isFalse();
        assertThat(cancel(Bank.POSTED, "a1")).isTrue();
        assertThat(cancel(Bank.POSTED, "a1")).isFalse();
    }

    @Test
    void cancellingInAutoCommitIsFalseIfADispatcherOvertakesIt(TestBroker broker) throws Exception {
        commit(connection ->
                outbox.add(connection, entry("a").delay(ofMillis(1))).getOrThrow());

        try (Connection real = database.getConnection()) {
            real.setAutoCommit(true);
            Connection overtaken = (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("prepareStatement")
                                && arguments[0].toString().contains("DELETE FROM")) {
                            start(eager(broker.client(Bank.CONTRACT)));
                            assertThat(broker.take("ledger", 1)).hasSize(1);
                        }
                        return method.invoke(real, arguments);
                    });

            assertThat(outbox.cancel(overtaken, Bank.POSTED, "a1").getOrThrow()).isFalse();
        }
    }

    @Test
    void otherMessagesGoOutWhileScheduledOnesCannotBeRead(TestBroker broker) throws Exception {
        post(Bank.POSTED, "a", 1, 3);
        execute("DROP TABLE amqp_outbox_scheduled");

        start(eager(broker.client(Bank.CONTRACT)));

        assertThat(broker.take("ledger", 3)).hasSize(3);
    }

    @Test
    void cancellingSparesOtherRoutesOtherIdsAndMessagesThatWereNotScheduled() throws Exception {
        commit(connection -> {
            outbox.add(connection, entry("a").delay(ofDays(1))).getOrThrow();
            outbox.add(connection, entry("A").delay(ofDays(1))).getOrThrow();
            outbox.add(connection, Bank.entry(Bank.STRAY, "a", 1).delay(ofDays(1)))
                    .getOrThrow();
            outbox.add(connection, entry("a")).getOrThrow();
        });

        assertThat(cancel(Bank.POSTED, "a1")).isTrue();

        assertThat(scheduled()).isEqualTo(2);
        awaitBacklog(1, 0);
    }

    @Test
    void anOpenCancellationHoldsBackOnlyItsOwnMessage(TestBroker broker) throws Exception {
        commit(connection -> {
            outbox.add(connection, entry("a").delay(ofMillis(1))).getOrThrow();
            outbox.add(connection, entry("b").delay(ofMillis(1))).getOrThrow();
        });
        try (Connection connection = begin()) {
            assertThat(outbox.cancel(connection, Bank.POSTED, "b1").getOrThrow())
                    .isTrue();
            start(eager(broker.client(Bank.CONTRACT)));
            assertThat(broker.take("ledger", 1).get(0).messageId()).contains("a1");
            connection.rollback();
        }
        assertThat(broker.take("ledger", 1).get(0).messageId()).contains("b1");
    }

    @Test
    void whenCancellingRacesDispatchersEachMessageIsEitherCancelledOrSentOnce(TestBroker broker) throws Exception {
        List<String> all = ids("a", 1, 200);
        commit(connection -> {
            for (int number = 1; number <= all.size(); number++) {
                outbox.add(connection, Bank.entry(Bank.POSTED, "a", number).delay(ofMillis(1)))
                        .getOrThrow();
            }
        });
        Client client = broker.client(Bank.CONTRACT);
        List<String> expected = new ArrayList<>(all);
        try (Connection connection = begin()) {
            start(eager(client).batchSize(4));
            start(eager(client).batchSize(4));
            for (int index = 0; index < all.size(); index += 2) {
                if (outbox.cancel(connection, Bank.POSTED, all.get(index)).getOrThrow()) {
                    expected.remove(all.get(index));
                }
                connection.commit();
            }
        }

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void twoTransactionsThatPutOffOneMessageTakeTurnsAndLeaveOne() throws Exception {
        commit(connection -> outbox.add(connection, entry("a").delay(ofDays(1))).getOrThrow());

        try (Connection first = begin()) {
            assertThat(outbox.cancel(first, Bank.POSTED, "a1").getOrThrow()).isTrue();
            Future<?> second = inBackground(() -> {
                commit(connection -> {
                    assertThat(outbox.cancel(connection, Bank.POSTED, "a1").getOrThrow())
                            .isTrue();
                    outbox.add(connection, entry("a").delay(ofDays(3))).getOrThrow();
                });
                return true;
            });
            awaitBlockedTransaction();
            outbox.add(first, entry("a").delay(ofDays(2))).getOrThrow();
            first.commit();
            second.get();
        }

        assertThat(scheduled()).isEqualTo(1);
    }

    @Test
    void twoTransactionsThatCancelAnAbsentIdAndScheduleItDoNotDeadlock() throws Exception {
        try (Connection first = begin()) {
            assertThat(outbox.cancel(first, Bank.POSTED, "a1").getOrThrow()).isFalse();
            Future<?> second = inBackground(() -> {
                commit(connection -> {
                    var unused = outbox.cancel(connection, Bank.POSTED, "a1").getOrThrow();
                    outbox.add(connection, entry("a").delay(ofDays(3))).getOrThrow();
                });
                return true;
            });
            eventually(() -> assertThat(second.isDone() || engine.blockedTransactions(database) > 0)
                    .isTrue());
            outbox.add(first, entry("a").delay(ofDays(2))).getOrThrow();
            first.commit();
            second.get();
        }

        assertThat(scheduled()).isEqualTo(1);
    }

    @Test
    void refusesADelayThatIsMissingOrTooLong() throws Exception {
        commit(connection -> {
            assertThat(error(outbox.add(connection, entry("a").at(Instant.MAX))).toString())
                    .contains("100 years");
            assertThat(error(outbox.add(connection, entry("a").delay(null))).toString())
                    .contains("must not be null");
            assertThat(defect(outbox.cancel(connection, Bank.POSTED, null))).hasMessageContaining("message id");
            outbox.add(connection, entry("a").delay(ofDays(36_499))).getOrThrow();
        });
        assertThat(scheduled()).isEqualTo(1);
    }

    /** A released SQL file never changes, so these are the tables of the first release, with a row as it wrote one. */
    @Test
    void tablesOfVersion1KeepWorkingAndAreUpgradedUnderARunningDispatcher(TestBroker broker) throws Exception {
        database = emptyDatabase();
        outbox = Outbox.of(database);
        String tables = resource("/db/amqp-contract/" + engine.vendor() + "/V1__outbox_inbox_and_offsets.sql");
        String envelope = resource("/outbox-format-1.json");
        Transaction.run(database, sql -> {
            sql.dialect().runScript(sql, tables);
            return sql.update(
                    "INSERT INTO amqp_outbox (ordering_key, message_id, exchange, routing_key, envelope, body, status, due_at)"
                            + " VALUES ('old', 'old1', 'bank', 'posted', ?, ?, 'parked', NULL)",
                    envelope,
                    new byte[] {1});
        });
        start(eager(broker.client(Bank.CONTRACT)));
        post(Bank.POSTED, "a", 1, 1);
        awaitBacklog(0, 1);
        try (Connection connection = begin()) {
            assertThat(defect(outbox.add(connection, entry("b").delay(ofDays(1)))))
                    .hasMessageContainingAll("Version 2", "migrate");
            connection.rollback();
        }

        assertThat(JdbcSchema.migrate(database).getOrThrow()).isEqualTo(4);
        commit(connection ->
                outbox.add(connection, entry("b").delay(ofMillis(1))).getOrThrow());
        assertThat(outbox.releaseAll().getOrThrow()).isEqualTo(1);

        assertThat(broker.take("ledger", 3))
                .map(message -> message.messageId().orElseThrow())
                .containsExactlyInAnyOrder("a1", "b1", "old1");
    }

    @Test
    void messagesScheduledInTablesOfVersion2GoOutBeforeAndAfterTheUpgrade(TestBroker broker) throws Exception {
        database = emptyDatabase();
        outbox = Outbox.of(database);
        String folder = "/db/amqp-contract/" + engine.vendor();
        String tables = resource(folder + "/V1__outbox_inbox_and_offsets.sql")
                + resource(folder + "/V2__scheduled_messages.sql");
        String envelope = resource("/outbox-format-1.json");
        Transaction.run(database, sql -> {
            sql.dialect().runScript(sql, tables);
            for (int days = 0; days < 3; days++) {
                sql.update(
                        "INSERT INTO amqp_outbox_scheduled (message_id, exchange, routing_key, envelope, body, route_key, due_at)"
                                + " VALUES (?, 'bank', 'posted', ?, ?, 'posted', "
                                + sql.dialect().fromNow() + ")",
                        "old" + days,
                        envelope,
                        new byte[] {1},
                        ofDays(days));
            }
            return true;
        });
        start(eager(broker.client(Bank.CONTRACT)));
        assertThat(broker.take("ledger", 1).get(0).messageId()).contains("old0");
        try (Connection connection = begin()) {
            assertThat(defect(outbox.add(connection, entry("a").delay(ofDays(1)), "a")))
                    .hasMessageContainingAll("Version 3", "migrate");
            connection.rollback();
        }

        assertThat(JdbcSchema.migrate(database).getOrThrow()).isEqualTo(4);
        assertThat(cancel(Bank.POSTED, "old2")).isTrue();
        commit(connection ->
                outbox.add(connection, entry("a").delay(ofDays(1)), "a").getOrThrow());
        execute("UPDATE amqp_outbox_scheduled SET due_at = " + engine.now());

        assertThat(broker.take("ledger", 2))
                .map(message -> message.messageId().orElseThrow())
                .containsExactlyInAnyOrder("old1", "a1");
    }

    private static Outgoing<Bank.Entry> entry(String account) {
        return Bank.entry(Bank.POSTED, account, 1);
    }

    private boolean cancel(Route<?> route, String messageId) throws SQLException {
        try (Connection connection = database.getConnection()) {
            return outbox.cancel(connection, route, messageId).getOrThrow();
        }
    }

    private int scheduled() throws SQLException {
        return column("SELECT id FROM amqp_outbox_scheduled").size();
    }

    private static String resource(String path) throws IOException {
        try (InputStream file = JdbcSchema.class.getResourceAsStream(path)) {
            return new String(file.readAllBytes(), UTF_8);
        }
    }
}
