package io.github.amqpcontract.jdbc;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.handling.DataSourceTransactions;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** What the inbox commits, and what it answers the worker. Handlers are called directly. */
class InboxTransactionTest extends DatabaseTest {
    private final Delivery<Bank.Entry> delivery =
            Delivery.of(Bank.BOOK, new Bank.Entry("a", 1)).getOrThrow();

    @Test
    void aFailureRollsBackTheWritesAndTheRecord() throws Throwable {
        assertThat(error(failing(connection -> Handler.retry("later"))).isRetryable())
                .isTrue();
        assertThat(error(failing(connection -> Handler.reject("no"))).reason()).isEqualTo("no");
        assertThat(defect(failing(connection -> null))).hasMessageContaining("null");
        assertThat(defect(failing(connection -> {
                    throw new AssertionError("bug");
                })))
                .hasMessage("bug");
        assertThat(defect(failing(InboxTransactionTest::breakAConstraint))).isInstanceOf(SQLException.class);

        assertStillToBeHandled();
    }

    @Test
    void ofTwoAtOnceTheSecondWaitsAndIsNotRun() throws Throwable {
        assertThat(race(Result.ok())).containsExactly("first");
    }

    @Test
    void ofTwoAtOnceTheSecondRunsIfTheFirstFails() throws Throwable {
        assertThat(race(Handler.retry("later"))).containsExactly("second");
    }

    @Test
    void neverAnswersOkForWritesThatASwallowedErrorUndid() throws Throwable {
        Result<Void, HandlerError> outcome = failing(connection -> {
            assertThatThrownBy(() -> breakAConstraint(connection)).isInstanceOf(SQLException.class);
            return Result.ok();
        });

        if (!(engine instanceof PostgresTestDatabase)) { // The others undo only the failed statement.
            assertThat(outcome.isOk()).isTrue();
            assertThat(effects()).containsExactly("partial");
        } else {
            assertThat(error(outcome).reason()).contains("rolled back", "savepoint");
            assertStillToBeHandled();
        }
    }

    @Test
    void aHandlerMayRecoverThroughASavepoint() throws Throwable {
        run((message, connection) -> {
                    Savepoint before = connection.setSavepoint();
                    assertThatThrownBy(() -> breakAConstraint(connection)).isInstanceOf(SQLException.class);
                    connection.rollback(before);
                    return write(connection, "recovered");
                })
                .getOrThrow();

        assertThat(effects()).containsExactly("recovered");
    }

    @Test
    void aHandlerCannotEndTheTransactionEvenIfItSwallowsTheRefusal() throws Throwable {
        List<Work> attempts = List.of(
                Connection::commit,
                Connection::rollback,
                connection -> connection.setAutoCommit(true),
                connection -> connection.unwrap(Connection.class).commit(),
                connection ->
                        connection.prepareStatement("SELECT 1").getConnection().commit());
        for (Work attempt : attempts) {
            assertThat(defect(failing(connection -> {
                        assertThatThrownBy(() -> attempt.run(connection)).isInstanceOf(SQLException.class);
                        return Result.ok();
                    })))
                    .hasMessageContaining("The handler called");
        }

        assertStillToBeHandled();
    }

    @Test
    void aCommitInSqlBeforeAFailureDoesNotCountAsHandled() throws Throwable {
        Result<Void, HandlerError> outcome = failing(connection -> {
            new SqlSession(connection).execute("COMMIT");
            return Handler.retry("later");
        });

        if (engine instanceof PostgresTestDatabase) {
            assertThat(defect(outcome)).hasMessageContaining("a handler may not commit");
            assertStillToBeHandled();
        } else {
            assertThat(outcome.isErr()).isTrue();
            run((message, connection) -> write(connection, "whole")).getOrThrow();
            assertThat(effects()).containsExactly("partial", "whole");
        }
    }

    @Test
    void aCommitInSqlDoesNotCountABatchAsHandled() throws Throwable {
        Result<Void, HandlerError> outcome = Inbox.of(database)
                .<Bank.Entry>onceInBatch((messages, connection) -> {
                    new SqlSession(connection).execute("COMMIT");
                    return Handler.retry("later");
                })
                .handle(List.of(delivery, another()));

        assertThat(outcome.isOk()).isFalse();
        assertStillToBeHandled();
    }

    @Test
    void aHandlerMayCallAnotherInItsTransactionUnlessBothRecordTheSameMessage() throws Throwable {
        assertThat(defect(failing(connection -> joining(connection, Inbox.of(database)))))
                .hasMessageContaining("called another with the same message");
        assertThat(effects()).isEmpty();

        failing(connection -> joining(connection, Inbox.of(database).sourceName("inner")))
                .getOrThrow();

        assertThat(effects()).containsExactly("partial", "inner");
        assertThat(column("SELECT source FROM amqp_inbox WHERE handled")).hasSize(2);
    }

    private Result<Void, HandlerError> joining(Connection outer, Inbox inbox) {
        try {
            return inbox.transactions(work -> work.apply(outer))
                    .<Bank.Entry>once((message, connection) -> write(connection, "inner"))
                    .handle(delivery);
        } catch (Throwable thrown) {
            return Result.defect(thrown);
        }
    }

    @Test
    void aDeferredConstraintThatFailsTheCommitIsTheMessagesFault() throws Throwable {
        assumeTrue(engine instanceof PostgresTestDatabase, "only PostgreSQL defers constraints");
        execute("ALTER TABLE effect ADD UNIQUE (what) DEFERRABLE INITIALLY DEFERRED");

        assertThat(defect(failing(connection -> write(connection, "partial")))).hasMessageContaining("duplicate key");

        assertStillToBeHandled();
    }

    @Test
    void aRollbackInSqlIsNotAnsweredWithOk() throws Throwable {
        assertThat(error(failing(connection -> {
                            new SqlSession(connection).execute("ROLLBACK");
                            return write(connection, "the rest");
                        }))
                        .isRetryable())
                .isTrue();

        assertStillToBeHandled();
    }

    @Test
    void aRollbackInSqlIsAFailedAttemptWithoutAnInboxToo() throws Throwable {
        Handler<Bank.Entry> handler = new DataSourceTransactions(database).around((message, connection) -> {
            new SqlSession(connection).execute("ROLLBACK");
            return write(connection, "the rest");
        });

        HandlerError error = error(handler.handle(delivery));

        assertThat(error.isPostponement()).isFalse();
        assertThat(error.reason()).contains("rolled back");
        assertThat(effects()).isEmpty();
    }

    @Test
    void closingTheConnectionDoesNoHarmAndKeepingItDoesNoGood() throws Throwable {
        AtomicReference<Connection> kept = new AtomicReference<>();
        run((message, connection) -> {
                    try (connection) {
                        kept.set(connection);
                        return write(connection, "a1");
                    }
                })
                .getOrThrow();

        assertThat(effects()).containsExactly("a1");
        assertThatThrownBy(() -> write(kept.get(), "late")).hasMessageContaining("has returned");
    }

    @Test
    void anInterruptedHandlersWritesAreRolledBack() throws Throwable {
        Result<Void, HandlerError> outcome = failing(connection -> {
            Thread.currentThread().interrupt();
            return Result.ok();
        });

        assertThat(Thread.interrupted()).isTrue();
        assertThat(error(outcome).isRetryable()).isTrue();
        assertStillToBeHandled();
    }

    @Test
    void theSameIdFromAnotherSourceIsNoRepeat() throws Throwable {
        List<Source<Bank.Entry>> sources = List.of(
                Bank.BOOK,
                Bank.POSTED.consumedBy(Queue.classic("audit")),
                Bank.STRAY.consumedBy(Bank.LEDGER),
                Bank.BOOK);
        Handler<Bank.Entry> handler =
                Inbox.of(database).once(message -> "one", (message, connection) -> write(connection, "done"));
        for (Source<Bank.Entry> source : sources) {
            handler.handle(Delivery.of(source, new Bank.Entry("a", 1)).getOrThrow())
                    .getOrThrow();
        }
        Inbox.of(database)
                .sourceName("mine")
                .<Bank.Entry>once(message -> "one", (message, connection) -> write(connection, "done"))
                .handle(delivery)
                .getOrThrow();

        assertThat(effects()).hasSize(4);
        assertThat(column("SELECT source FROM amqp_inbox"))
                .as("stored names, which later releases must still produce")
                .containsExactlyInAnyOrder("ledger|bank|posted", "audit|bank|posted", "ledger|bank|stray", "mine");
    }

    @Test
    void keysStayDistinctOrAreRejected() throws Throwable {
        for (String key : List.of("k\0", "k\\0", "K\0", "k", "k ", "ķ", "一", "丁", "'; --", "k\0")) {
            keyed(key).getOrThrow();
        }
        for (String key : Arrays.asList(null, "", "k".repeat(256), "\ufffd", "\ud800")) {
            assertThat(error(keyed(key)).isRetryable()).isFalse();
        }

        assertThat(effects()).hasSize(9);
    }

    @Test
    void prunesIdsOnlyAfterTheirOwnRetention() throws Throwable {
        run((message, connection) -> write(connection, "kept")).getOrThrow();
        Inbox brief = Inbox.of(database).retention(ofMillis(1));
        AtomicInteger keys = new AtomicInteger();
        Handler<Bank.Entry> handler =
                brief.once(message -> "brief" + keys.incrementAndGet(), (message, connection) -> Result.ok());

        eventually(() -> {
            handler.handle(delivery).getOrThrow();
            assertThat(column("SELECT message_id FROM amqp_inbox")).doesNotContain("brief1");
        });
        eventually(() -> {
            brief.prune().getOrThrow();
            assertThat(column("SELECT message_id FROM amqp_inbox"))
                    .containsExactly(delivery.messageId().orElseThrow());
        });
    }

    @Test
    void anIdCanBeRememberedForAHundredYears() throws Throwable {
        Inbox inbox = Inbox.of(database).retention(Duration.ofDays(36_500));
        inbox.<Bank.Entry>once((message, connection) -> Result.ok())
                .handle(delivery)
                .getOrThrow();

        assertThat(inbox.prune().getOrThrow()).isZero();
        assertThat(column("SELECT 1 FROM amqp_inbox WHERE expires_at > " + engine.now() + " + INTERVAL '99' YEAR"))
                .hasSize(1);
    }

    @Test
    void aBadSettingKeepsMessagesWaitingAndSaysWhy() throws Throwable {
        HandlerError error = error(Inbox.of(database)
                .retention(Duration.ZERO)
                .<Bank.Entry>once((message, connection) -> Result.ok())
                .handle(delivery));

        assertThat(error.isRetryable()).isTrue();
        assertThat(error.reason()).contains("retention");
    }

    @Test
    void aLockTimeoutPostponesTheMessage() throws Throwable {
        execute("INSERT INTO effect (what) VALUES ('contended')");
        try (Connection other = begin()) {
            new SqlSession(other).execute("UPDATE effect SET what = 'held' WHERE id = 1");

            assertPostponed(failing(connection -> {
                SqlSession sql = new SqlSession(connection);
                sql.execute(engine.shortLockTimeout());
                sql.execute("UPDATE effect SET what = 'ours'");
                return Result.ok();
            }));
            other.rollback();
        }
    }

    @Test
    void aQueryThatAlwaysTimesOutUsesAnAttemptOnlyOnceOthersSucceedHoweverTheHandlerWrapsIt() throws Throwable {
        AtomicInteger tries = new AtomicInteger();
        Handler<Bank.Entry> handler = Inbox.of(database).once((message, connection) -> {
            if (message.payload().equals(delivery.payload())) {
                tries.incrementAndGet();
                write(connection, "partial");
                try {
                    timeOut(connection);
                } catch (SQLException timeout) {
                    throw new IllegalStateException("the repository failed", timeout);
                }
            }
            return Result.ok();
        });

        assertThat(error(handler.handle(delivery)).isPostponement()).isTrue();
        assertThat(error(handler.handle(delivery)).isPostponement()).isTrue();
        handler.handle(another()).getOrThrow();
        HandlerError error = error(handler.handle(delivery));

        assertThat(error.isRetryable() && !error.isPostponement())
                .as("%s", error)
                .isTrue();
        assertThat(tries).hasValue(9);
        assertStillToBeHandled();
    }

    @Test
    void aBatchThatTimesOutIsADefectSoThatItIsHalved() throws Throwable {
        Result<Void, HandlerError> outcome = Inbox.of(database)
                .<Bank.Entry>onceInBatch((messages, connection) -> {
                    write(connection, "partial");
                    timeOut(connection);
                    return Result.ok();
                })
                .handle(List.of(delivery, another()));

        assertThat(outcome.isDefect()).as("%s", outcome).isTrue();
        assertStillToBeHandled();
    }

    private static Delivery<Bank.Entry> another() {
        return Delivery.of(Bank.BOOK, new Bank.Entry("b", 2)).getOrThrow();
    }

    @Test
    void aQueryThatTimesOutOnceUsesNoAttempt() throws Throwable {
        AtomicInteger tries = new AtomicInteger();
        run((message, connection) -> {
                    write(connection, "try " + tries.incrementAndGet());
                    if (tries.get() == 1) {
                        timeOut(connection);
                    }
                    return Result.ok();
                })
                .getOrThrow();

        assertThat(effects()).containsExactly("try 2");
    }

    @Test
    void aHandlerThatIgnoresAFailedAddCommitsNothing() throws Throwable {
        try (Connection other = begin()) {
            outbox.add(other, Bank.entry(Bank.POSTED, "a", 1), "a").getOrThrow();

            assertPostponed(failing(connection -> {
                new SqlSession(connection).execute(engine.shortLockTimeout());
                assertThat(outbox.add(connection, Bank.entry(Bank.POSTED, "a", 2), "a")
                                .isDefect())
                        .isTrue();
                return Result.ok();
            }));
            other.rollback();
        }

        assertStillToBeHandled();
    }

    private void timeOut(Connection connection) throws SQLException {
        for (String statement : engine.statementTimeout()) {
            new SqlSession(connection).execute(statement);
        }
    }

    private static void assertPostponed(Result<Void, HandlerError> outcome) {
        assertThat(error(outcome).reason()).startsWith("the database failed");
    }

    private interface Ending {
        Result<Void, HandlerError> after(Connection connection) throws Exception;
    }

    private Result<Void, HandlerError> run(TransactionalHandler<Bank.Entry> handler) throws Throwable {
        return Inbox.of(database).once(handler).handle(delivery);
    }

    private Result<Void, HandlerError> failing(Ending ending) throws Throwable {
        return run((message, connection) -> {
            write(connection, "partial");
            return ending.after(connection);
        });
    }

    private Result<Void, HandlerError> keyed(String key) throws Throwable {
        return Inbox.of(database)
                .<Bank.Entry>once(message -> key, (message, connection) -> write(connection, "done"))
                .handle(delivery);
    }

    private void assertStillToBeHandled() throws Throwable {
        assertThat(effects()).isEmpty();
        run((message, connection) -> write(connection, "whole")).getOrThrow();
        assertThat(effects()).containsExactly("whole");
    }

    private List<String> race(Result<Void, HandlerError> firstOutcome) throws Throwable {
        AtomicReference<Future<Result<Void, HandlerError>>> second = new AtomicReference<>();
        assertThat(run((message, connection) -> {
                    write(connection, "first");
                    second.set(inBackground(() -> {
                        try {
                            return run((again, another) -> write(another, "second"));
                        } catch (Throwable thrown) {
                            return Result.defect(thrown);
                        }
                    }));
                    awaitBlockedTransaction();
                    return firstOutcome;
                }))
                .isEqualTo(firstOutcome);
        second.get().get().getOrThrow();
        return effects();
    }

    @CanIgnoreReturnValue
    private static Result<Void, HandlerError> breakAConstraint(Connection connection) throws SQLException {
        new SqlSession(connection).execute("INSERT INTO effect (what) VALUES (NULL)");
        return Result.ok();
    }
}
