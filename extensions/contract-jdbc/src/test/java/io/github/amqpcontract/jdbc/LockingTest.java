package io.github.amqpcontract.jdbc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Transactions wait only for those that have the same key, at the database's default isolation level. */
class LockingTest extends DatabaseTest {
    @Test
    void orderingKeysThatOnlyLookAlikeDoNotWaitForEachOther() throws Exception {
        List<String> keys = List.of("A", "a ", "á", "一", "丁", "😀", "😁", "一".repeat(255), "一".repeat(254) + "丁");
        try (Connection open = begin()) {
            outbox.add(open, Bank.entry(Bank.POSTED, "first", 1), "a").getOrThrow();

            withoutWaiting(() -> {
                commit(other -> {
                    for (String key : keys) {
                        outbox.add(other, Bank.entry(Bank.POSTED, "一", 1), key).getOrThrow();
                    }
                });
                return true;
            });
            open.rollback();
        }

        assertThat(column("SELECT COUNT(DISTINCT ordering_key) FROM amqp_outbox"))
                .containsExactly("9");
        execute("UPDATE amqp_outbox SET status = 'parked'");
        List<OutboxRow> rows = outbox.parked(20).getOrThrow();
        assertThat(rows).map(row -> row.orderingKey().orElseThrow()).isEqualTo(keys);
        assertThat(rows).map(OutboxRow::messageId).containsOnly("一1");
    }

    @Test
    void releasingAndPruningWaitForNoOpenWriter() throws Exception {
        for (String key : ids("k", 1, 20)) {
            post(Bank.POSTED, key, 1, 1);
        }
        execute("UPDATE amqp_outbox SET status = 'sent', sent_at = " + engine.now() + " WHERE id > 2");
        execute("UPDATE amqp_outbox SET status = 'parked' WHERE id <= 2");
        try (Connection open = begin()) {
            outbox.add(open, Bank.entry(Bank.POSTED, "loose", 1)).getOrThrow();
            outbox.add(open, Bank.entry(Bank.POSTED, "k5", 2), "k5").getOrThrow();

            assertThat(withoutWaiting(() -> outbox.prune(Duration.ZERO).getOrThrow()))
                    .isEqualTo(18);
            assertThat(withoutWaiting(() -> outbox.releaseAll().getOrThrow())).isEqualTo(2);
            open.commit();
        }
        awaitBacklog(4, 0);
    }

    @Test
    void aRunningHandlerHoldsUpNoOtherIdAndNoPruning() throws Exception {
        handle("b", (message, connection) -> Result.ok()).getOrThrow();
        execute("UPDATE amqp_inbox SET expires_at = " + engine.now() + " - INTERVAL '1' DAY");

        handle("m", (message, connection) -> {
                    assertThat(withoutWaiting(() -> Inbox.of(database).prune().getOrThrow()))
                            .isEqualTo(1);
                    for (String id : List.of("l", "n", "M")) {
                        withoutWaiting(() -> handle(id, (other, its) -> write(its, id)))
                                .getOrThrow();
                    }
                    return Result.ok();
                })
                .getOrThrow();

        assertThat(effects()).containsExactly("l", "n", "M");
    }

    @Test
    void repeatsThatWaitTogetherAreAllAckedWithoutADeadlock() throws Exception {
        List<Future<Result<Void, HandlerError>>> repeats = new ArrayList<>();
        handle("m", (message, connection) -> {
                    for (int i = 0; i < 3; i++) {
                        repeats.add(inBackground(() -> handle("m", (again, another) -> write(another, "repeat"))));
                    }
                    awaitBlockedTransactions(3);
                    return write(connection, "first");
                })
                .getOrThrow();

        for (Future<Result<Void, HandlerError>> repeat : repeats) {
            repeat.get().getOrThrow();
        }
        assertThat(effects()).containsExactly("first");
    }

    @Test
    void newReadersOfAStreamDoNotWaitForEachOther() throws Exception {
        try (Connection open = begin()) {
            assertThat(openOffset(open, "b", 0)).isTrue();

            for (String reader : List.of("a", "c", "B", "b ")) {
                withoutWaiting(() -> {
                    commit(other -> assertThat(openOffset(other, reader, 0)).isTrue());
                    return true;
                });
            }
            open.commit();
        }
        assertThat(column("SELECT reader FROM amqp_stream_offset")).hasSize(5);
    }

    /** As after a handler that got a COMMIT past its connection, and then failed. Opening it again changes nothing. */
    @Test
    void anOffsetThatWasOpenedButNotFinishedOpensAgain() throws Exception {
        commit(connection -> assertThat(openOffset(connection, "totals", 7)).isTrue());

        commit(connection -> assertThat(openOffset(connection, "totals", 7)).isTrue());
    }

    private static boolean openOffset(Connection connection, String reader, long offset) throws SQLException {
        return SqlDialect.of(connection).openOffsetRow(new SqlSession(connection), reader, "history", offset);
    }

    private Result<Void, HandlerError> handle(String id, TransactionalHandler<Bank.Entry> handler) {
        try {
            return Inbox.of(database)
                    .once(message -> id, handler)
                    .handle(Delivery.of(Bank.BOOK, new Bank.Entry("a", 1)).getOrThrow());
        } catch (Throwable thrown) {
            return Result.defect(thrown);
        }
    }

    /** The caller holds its locks meanwhile, so a task that needed one would never end. */
    @CanIgnoreReturnValue
    private static <T> T withoutWaiting(Callable<T> task) throws Exception {
        return inBackground(task).get(20, SECONDS);
    }
}
