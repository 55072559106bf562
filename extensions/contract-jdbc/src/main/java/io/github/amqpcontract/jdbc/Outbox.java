package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.handling.GuardedConnection;
import io.github.amqpcontract.jdbc.outbox.DispatchedDatabases;
import io.github.amqpcontract.jdbc.outbox.MessagePreparer;
import io.github.amqpcontract.jdbc.outbox.NewRow;
import io.github.amqpcontract.jdbc.outbox.OrderingKeys;
import io.github.amqpcontract.jdbc.outbox.OutboxStatements;
import io.github.amqpcontract.jdbc.outbox.ScheduledRows;
import io.github.amqpcontract.jdbc.outbox.UnsentPayloads;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * Messages that are sent if, and only if, a database transaction commits. {@code add} writes one on the caller's own
 * connection, and a {@linkplain #dispatcher dispatcher} publishes it at least once. Immutable and thread-safe.
 *
 * <p>Messages with one ordering key go out in the order of their commits. Unless you give a key, it is the payload's
 * partition key if the route says {@code partitionedBy}, and otherwise there is none. Like an update of one row, an add
 * waits for any other open transaction that has added to its key.
 *
 * <p>An {@code add} is Ok with the message id. An Err means an invalid message, and nothing was written. After a Defect,
 * roll back. The methods that take no connection borrow one, and are never an Err.
 */
public final class Outbox {
    private final DataSource dataSource;
    private final DispatchedDatabases databases;
    private final MessagePreparer preparer;

    private Outbox(DataSource dataSource, DispatchedDatabases databases, MessagePreparer preparer) {
        this.dataSource = dataSource;
        this.databases = databases;
        this.preparer = preparer;
    }

    /** The outbox in this database, whose tables {@link JdbcSchema} makes. Give it a pool. Nothing is opened yet. */
    public static Outbox of(DataSource dataSource) {
        return new Outbox(
                dataSource, new DispatchedDatabases(dataSource), new MessagePreparer(Limits.defaults(), Map::of));
    }

    /** The limits that {@code add} checks. Give the dispatcher's client the same ones. */
    public Outbox limits(Limits limits) {
        return new Outbox(dataSource, databases, new MessagePreparer(limits, preparer.headers()));
    }

    /**
     * Asks for headers at each {@code add}, on the caller's thread, which is how trace context gets into the table. A
     * message's own header of the same name wins. This replaces an earlier supplier.
     */
    public Outbox headers(Supplier<? extends Map<String, ?>> headers) {
        return new Outbox(dataSource, databases, new MessagePreparer(preparer.limits(), headers));
    }

    /** Adds a payload under a new message id. */
    @CheckReturnValue
    public <T> Result<String, ValidationError> add(Connection connection, Route<T> route, T payload) {
        return writeOne(connection, () -> preparer.prepare(route.message(payload), null));
    }

    /**
     * Adds a message. One with a {@linkplain Outgoing#delay(Duration) delay} or {@linkplain Outgoing#at(Instant) a time}
     * waits in the database, for up to 100 years, and joins its key's order when it is due. A connection in auto-commit
     * is a Defect.
     */
    @CheckReturnValue
    public Result<String, ValidationError> add(Connection connection, Outgoing<?> message) {
        return writeOne(connection, () -> preparer.prepare(message, null));
    }

    /** As {@link #add(Connection, Outgoing)}, under this ordering key of 1 to 255 characters. */
    @CheckReturnValue
    public Result<String, ValidationError> add(Connection connection, Outgoing<?> message, String orderingKey) {
        return writeOne(
                connection, () -> OrderingKeys.given(orderingKey).flatMap(key -> preparer.prepare(message, key)));
    }

    /**
     * Adds bytes as they are, within the limits. A missing message id is added. Bytes do not show their partition key, so
     * those of a partitioned route keep their order only among each other, unless you give the key.
     */
    @CheckReturnValue
    public Result<String, ValidationError> add(Connection connection, Encoded message) {
        return writeOne(connection, () -> preparer.prepare(message, null));
    }

    /** As {@link #add(Connection, Encoded)}, under this ordering key of 1 to 255 characters. */
    @CheckReturnValue
    public Result<String, ValidationError> add(Connection connection, Encoded message, String orderingKey) {
        return writeOne(
                connection, () -> OrderingKeys.given(orderingKey).flatMap(key -> preparer.prepare(message, key)));
    }

    /**
     * Adds several messages, each key's in the order of the list, and gives their ids. It locks their keys in a fixed
     * order, so two transactions that each make one such call cannot deadlock over them. An Err is for the first invalid
     * message, with paths such as {@code [2].amount}, and none was written.
     */
    @CheckReturnValue
    public Result<List<String>, ValidationError> addAll(Connection connection, List<? extends Outgoing<?>> messages) {
        return write(connection, () -> prepareAll(messages, message -> preparer.prepare(message, null)));
    }

    /** As {@link #addAll(Connection, List)}, under the ordering keys that this function finds in the payloads. */
    @CheckReturnValue
    public <T> Result<List<String>, ValidationError> addAll(
            Connection connection,
            List<? extends Outgoing<? extends T>> messages,
            Function<? super T, String> orderingKey) {
        return write(
                connection,
                () -> prepareAll(
                        messages,
                        message -> OrderingKeys.given(orderingKey.apply(message.payload()))
                                .flatMap(key -> preparer.prepare(message, key))));
    }

    /**
     * Removes the scheduled messages of this route that have this id, in the connection's transaction. False if there is
     * none, or if a dispatcher has taken it because it is due. It waits for any other open transaction that has
     * cancelled this id. Never an Err.
     */
    @CheckReturnValue
    public Result<Boolean, Void> cancel(Connection connection, Route<?> route, String messageId) {
        try {
            return Result.ok(ScheduledRows.cancel(
                    new SqlSession(Objects.requireNonNull(connection, "the connection is null")),
                    Objects.requireNonNull(route, "the route is null"),
                    Objects.requireNonNull(messageId, "the message id is null")));
        } catch (SQLException | RuntimeException failure) {
            GuardedConnection.forbidCommit(connection, failure);
            return Result.defect(failure);
        }
    }

    /** Begins a dispatcher that publishes through this client, with its interceptors and defaults. */
    public OutboxDispatcher.Builder dispatcher(Client client) {
        return new OutboxDispatcher.Builder(dataSource, databases, client);
    }

    /** What is due and not sent yet. It counts those rows, so it takes longer the more there are. */
    @CheckReturnValue
    public Result<Backlog, Void> backlog() {
        return Transaction.attempt(dataSource, Backlog::read);
    }

    /**
     * The payloads of this route that are committed and not sent, in the order of their rows, and after them the scheduled
     * ones by their times. It reads every unsent row into memory, and is meant for tests that run no dispatcher.
     */
    @CheckReturnValue
    public <T> Result<List<T>, Void> unsent(Route<T> route) {
        return Transaction.attempt(
                dataSource, sql -> UnsentPayloads.of(sql, Objects.requireNonNull(route, "the route is null")));
    }

    /** The oldest parked rows, at most this many. */
    @CheckReturnValue
    public Result<List<OutboxRow>, Void> parked(int limit) {
        return Transaction.attempt(
                dataSource,
                sql -> List.copyOf(OutboxRow.select(
                        sql,
                        OutboxStatements.byStatus(sql) + " WHERE status = 'parked' ORDER BY id LIMIT ?",
                        Math.max(limit, 0))));
    }

    /** Lets a parked row be tried afresh, and its key go on after it. False if that row is not parked. */
    @CheckReturnValue
    public Result<Boolean, Void> release(long rowId) {
        return Transaction.attempt(
                dataSource, sql -> release(sql, OutboxStatements.byId(sql), " AND id = ?", rowId) == 1);
    }

    /** Releases every parked row, and gives their number. */
    @CheckReturnValue
    public Result<Long, Void> releaseAll() {
        return Transaction.attempt(dataSource, sql -> release(sql, OutboxStatements.byStatus(sql), ""));
    }

    /** Deletes a parked row for good, so that its key goes on without it. False if that row is not parked. */
    @CheckReturnValue
    public Result<Boolean, Void> discard(long rowId) {
        return Transaction.attempt(
                dataSource,
                sql -> sql.update("DELETE FROM amqp_outbox WHERE status = 'parked' AND id = ?", rowId) == 1);
    }

    /** Deletes the rows that were sent at least this long ago, and gives their number. Dispatchers do so by themselves. */
    @CheckReturnValue
    public Result<Long, Void> prune(Duration age) {
        if (age == null || age.isNegative() || age.compareTo(SqlSession.LONGEST) > 0) {
            return Result.defect(
                    new IllegalArgumentException("the age is " + age + ". It must be from 0 to 100 years."));
        }
        try {
            long rows = 0;
            OutboxStatements.Pruned turn;
            do {
                turn = Transaction.onTables(dataSource, sql -> OutboxStatements.prune(sql, age));
                rows += turn.rows();
            } while (turn.more());
            return Result.ok(rows);
        } catch (SQLException | RuntimeException failure) {
            return Result.defect(failure);
        }
    }

    private static long release(SqlSession sql, String table, String which, Object... values) throws SQLException {
        return sql.update(
                "UPDATE " + table + " SET status = 'pending', due_at = "
                        + sql.dialect().now() + ", failures = 0, refusals = 0 WHERE status = 'parked'" + which,
                values);
    }

    private static <M> Result<List<NewRow>, ValidationError> prepareAll(
            List<M> messages, Function<M, Result<NewRow, ValidationError>> prepare) {
        List<NewRow> rows = new ArrayList<>();
        for (M message : messages) {
            Result<NewRow, ValidationError> row = prepare.apply(message);
            if (!row.isOk()) {
                return row.mapErr(error -> at(rows.size(), error)).map(List::of);
            }
            rows.add(row.getOrThrow());
        }
        return Result.ok(rows);
    }

    private static ValidationError at(int index, ValidationError error) {
        return ValidationError.of(error.issues().stream()
                .map(issue -> ValidationError.Issue.of(
                        "[" + index + "]" + (issue.path().isEmpty() ? "" : "." + issue.path()), issue.message()))
                .toList());
    }

    private Result<String, ValidationError> writeOne(
            Connection connection, Supplier<Result<NewRow, ValidationError>> preparation) {
        return write(connection, () -> preparation.get().map(List::of)).map(ids -> ids.get(0));
    }

    private Result<List<String>, ValidationError> write(
            Connection connection, Supplier<Result<List<NewRow>, ValidationError>> preparation) {
        Result<List<String>, ValidationError> written = Result.<ValidationError>ok()
                .flatMap(none -> preparation.get())
                .flatMap(rows -> insert(connection, rows));
        if (written instanceof Result.Defect<?, ?> defect) {
            GuardedConnection.forbidCommit(connection, defect.cause());
        }
        return written;
    }

    private Result<List<String>, ValidationError> insert(Connection connection, List<NewRow> rows) {
        try {
            if (Objects.requireNonNull(connection, "the connection is null").getAutoCommit()) {
                return Result.defect(
                        new IllegalStateException(
                                "The connection is in auto-commit, so the message would not share a"
                                        + " transaction with your other writes. Call setAutoCommit(false), or publish it with a Client."));
            }
            databases.check(connection);
            SqlSession sql = new SqlSession(connection);
            List<String> ids = new ArrayList<>();
            for (NewRow row : rows) {
                Optional<String> tooLarge = row.message().sizeProblem(sql);
                if (tooLarge.isPresent()) {
                    ValidationError error = ValidationError.of("body", tooLarge.get());
                    return Result.err(rows.size() == 1 ? error : at(ids.size(), error));
                }
                ids.add(row.message().messageId());
            }
            OutboxStatements.add(sql, rows);
            return Result.ok(List.copyOf(ids));
        } catch (SQLException failure) {
            return Result.defect(failure);
        }
    }
}
