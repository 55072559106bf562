package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.outbox.MessageRow;
import io.github.amqpcontract.jdbc.outbox.OutboxStatements;
import io.github.amqpcontract.jdbc.outbox.ScheduledRows;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * Messages that are sent if, and only if, a database transaction commits. {@code add} writes one on the caller's own
 * connection, and a {@linkplain #dispatcher dispatcher} publishes it at least once. Immutable and thread-safe.
 *
 * <p>An {@code add} is Ok with the message id. An Err means an invalid message, and nothing was written. After a Defect,
 * roll back. The methods that take no connection borrow one, and are never an Err.
 */
public final class Outbox {
    private final DataSource dataSource;
    private final Limits limits;
    private final Supplier<? extends Map<String, ?>> headers;

    private interface Insertion {
        void run(SqlSession sql, MessageRow row) throws SQLException;
    }

    private Outbox(DataSource dataSource, Limits limits, Supplier<? extends Map<String, ?>> headers) {
        this.dataSource = dataSource;
        this.limits = limits;
        this.headers = headers;
    }

    /** The outbox in this database, whose tables {@link JdbcSchema} makes. Give it a pool. Nothing is opened yet. */
    public static Outbox of(DataSource dataSource) {
        return new Outbox(dataSource, Limits.defaults(), Map::of);
    }

    /** The limits that {@code add} checks. Give the dispatcher's client the same ones. */
    public Outbox limits(Limits limits) {
        return new Outbox(dataSource, limits, headers);
    }

    /**
     * Asks for headers at each {@code add}, on the caller's thread, which is how trace context gets into the table. A
     * message's own header of the same name wins. This replaces an earlier supplier.
     */
    public Outbox headers(Supplier<? extends Map<String, ?>> headers) {
        return new Outbox(dataSource, limits, headers);
    }

    /** Adds a payload under a new message id, in no particular order. */
    @CheckReturnValue
    public <T> Result<String, ValidationError> add(Connection connection, Route<T> route, T payload) {
        return write(connection, () -> route.message(payload).encode(limits), pending(OutboxStatements.NO_KEY));
    }

    /**
     * Adds a message, in no particular order. One with a {@linkplain Outgoing#delay(Duration) delay} or
     * {@linkplain Outgoing#at a time} waits in the database, for up to 100 years. A connection in auto-commit is a Defect.
     */
    @CheckReturnValue
    public Result<String, ValidationError> add(Connection connection, Outgoing<?> message) {
        return addOrSchedule(connection, message, OutboxStatements.NO_KEY);
    }

    /**
     * Adds a message that goes out after all earlier ones with this key, which has 1 to 255 characters. Like an update
     * of one row, it waits for any other open transaction that has added to the key. A message that is not due yet
     * takes no place in that order.
     */
    @CheckReturnValue
    public Result<String, ValidationError> add(Connection connection, Outgoing<?> message, String orderingKey) {
        return checked(orderingKey).flatMap(key -> addOrSchedule(connection, message, key));
    }

    /** Adds bytes as they are, within the limits, in no particular order. A missing message id is added. */
    @CheckReturnValue
    public Result<String, ValidationError> add(Connection connection, Encoded message) {
        return write(connection, () -> message.check(limits), pending(OutboxStatements.NO_KEY));
    }

    /** As {@link #add(Connection, Encoded)}, in the order of this key. */
    @CheckReturnValue
    public Result<String, ValidationError> add(Connection connection, Encoded message, String orderingKey) {
        return checked(orderingKey).flatMap(key -> write(connection, () -> message.check(limits), pending(key)));
    }

    /**
     * Removes the scheduled messages of this route that have this id, in the connection's transaction. False if there is
     * none, or if a dispatcher has taken it because it is due. Never an Err.
     */
    @CheckReturnValue
    public Result<Boolean, Void> cancel(Connection connection, Route<?> route, String messageId) {
        try {
            return Result.ok(ScheduledRows.cancel(
                    new SqlSession(Objects.requireNonNull(connection, "the connection is null")),
                    Objects.requireNonNull(route, "the route is null"),
                    Objects.requireNonNull(messageId, "the message id is null")));
        } catch (SQLException | RuntimeException failure) {
            return Result.defect(failure);
        }
    }

    /** Begins a dispatcher that publishes through this client, with its interceptors and defaults. */
    public OutboxDispatcher.Builder dispatcher(Client client) {
        return new OutboxDispatcher.Builder(dataSource, client);
    }

    /** What is due and not sent yet. It counts those rows, so it takes longer the more there are. */
    @CheckReturnValue
    public Result<Backlog, Void> backlog() {
        return Transaction.attempt(dataSource, Backlog::read);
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
                turn = Transaction.run(dataSource, sql -> OutboxStatements.prune(sql, age));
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

    private static Result<String, ValidationError> checked(String orderingKey) {
        return StoredText.keyProblem(orderingKey)
                .map(problem -> Result.<String, ValidationError>err(ValidationError.of("orderingKey", problem)))
                .orElseGet(() -> Result.ok(orderingKey));
    }

    private Result<String, ValidationError> addOrSchedule(Connection connection, Outgoing<?> message, String key) {
        Optional<Duration> given = message == null ? Optional.empty() : message.delay();
        if (given.isEmpty()) {
            return write(connection, () -> message.encode(limits), pending(key));
        }
        Duration delay = given.get();
        if (delay.compareTo(SqlSession.LONGEST) > 0) {
            return Result.err(ValidationError.of("delay", "is " + delay + ", and the limit is 100 years"));
        }
        return write(
                connection,
                () -> message.immediately().encode(limits),
                delay.compareTo(Duration.ZERO) > 0
                        ? scheduled(message.route(), Instant.now().plus(delay))
                        : pending(key));
    }

    private static Insertion pending(String key) {
        return (sql, row) -> OutboxStatements.add(sql, row, key);
    }

    private static Insertion scheduled(Route<?> route, Instant due) {
        return (sql, row) -> ScheduledRows.add(sql, row, route, due);
    }

    private Result<String, ValidationError> write(
            Connection connection, Supplier<Result<Encoded, ValidationError>> encoding, Insertion insertion) {
        return Result.<ValidationError>ok()
                .flatMap(none -> encoding.get())
                .flatMap(this::complete)
                .flatMap(message -> insert(connection, new MessageRow(message), insertion));
    }

    private Result<Encoded, ValidationError> complete(Encoded message) {
        Map<String, ?> added = Objects.requireNonNull(headers.get(), "the outbox's headers supplier returned null");
        if (added.isEmpty() && message.messageId().isPresent()) {
            return Result.ok(message);
        }
        return message.toBuilder()
                .headers(added)
                .headers(message.headers())
                .messageId(message.messageId().orElseGet(() -> UUID.randomUUID().toString()))
                .build()
                .check(limits);
    }

    private static Result<String, ValidationError> insert(Connection connection, MessageRow row, Insertion insertion) {
        try {
            if (Objects.requireNonNull(connection, "the connection is null").getAutoCommit()) {
                return Result.defect(
                        new IllegalStateException(
                                "The connection is in auto-commit, so the message would not share a"
                                        + " transaction with your other writes. Call setAutoCommit(false), or publish it with a Client."));
            }
            SqlSession sql = new SqlSession(connection);
            Optional<String> tooLarge = row.sizeProblem(sql);
            if (tooLarge.isPresent()) {
                return Result.err(ValidationError.of("body", tooLarge.get()));
            }
            insertion.run(sql, row);
            return Result.ok(row.messageId());
        } catch (SQLException failure) {
            return Result.defect(failure);
        }
    }
}
