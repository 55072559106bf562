package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.handling.DataSourceTransactions;
import io.github.amqpcontract.jdbc.handling.HandlerTransaction;
import io.github.amqpcontract.jdbc.handling.InboxRows;
import io.github.amqpcontract.jdbc.handling.SourceName;
import io.github.amqpcontract.jdbc.handling.SourceNames;
import io.github.amqpcontract.jdbc.handling.StreamReaders;
import io.github.amqpcontract.jdbc.sql.InboxKey;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.TaskSchedule;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a handler's writes to one database happen once, however often its message is delivered. It records the message
 * in the handler's transaction, and commits before the ack. What the handler does elsewhere can still repeat.
 * Immutable and thread-safe.
 */
public final class Inbox {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
    private static final int PRUNED_AT_ONCE = 500;

    /** What bytes that are not UTF-8 are read as. Two different ids could become the same text. */
    private static final char UNDECODABLE = 0xFFFD;

    private final DataSource dataSource;
    private final TransactionRunner transactions;
    private final Duration retention;
    private final @Nullable String name;

    private interface Naming {
        InboxKey row(SourceName source, Delivery<?> delivery, String key);
    }

    private Inbox(DataSource dataSource, TransactionRunner transactions, Duration retention, @Nullable String name) {
        this.dataSource = dataSource;
        this.transactions = transactions;
        this.retention = retention;
        this.name = name;
    }

    /** The inbox in this database, whose tables {@link JdbcSchema} makes. Each running handler holds a connection. */
    public static Inbox of(DataSource dataSource) {
        return new Inbox(dataSource, new DataSourceTransactions(dataSource), Duration.ofDays(7), null);
    }

    /** Has this runner begin and end each handler's transaction, which must be on the inbox's database. */
    public Inbox transactions(TransactionRunner transactions) {
        return new Inbox(dataSource, transactions, retention, name);
    }

    /** How long an id is remembered, from 1 ms to 100 years; default 7 days. A repeat after that may run again. */
    public Inbox retention(Duration retention) {
        return new Inbox(dataSource, transactions, retention, name);
    }

    /**
     * Records ids under this name, of 1 to 255 characters. By default the name is made of the source's queue, exchange
     * and routing key, so it changes when they do, unless the queue {@code replaces} its forerunner. Only one reader of a stream can have it. Sources that are given one name
     * share their ids, which is logged as a warning.
     */
    public Inbox sourceName(String name) {
        return new Inbox(dataSource, transactions, retention, Objects.toString(name, ""));
    }

    /**
     * A handler that runs this one once for each message. A repeat has the same id, routing key and, for a sealed type,
     * case. A message that has no id is rejected.
     */
    public <T> Handler<T> once(TransactionalHandler<T> handler) {
        return single(byId(first(handler), handler));
    }

    /** As {@link #once(TransactionalHandler)}, where a repeat is a message with the same key, of 1 to 255 characters. */
    public <T> Handler<T> once(
            Function<? super Delivery<T>, ? extends @Nullable String> key, TransactionalHandler<T> handler) {
        return single(this.<T>byKey(key, first(handler), handler));
    }

    /**
     * A batch handler that runs this one in one transaction, with the repeats left out of the batch. If all are repeats,
     * it does not run. A message that has no id is rejected.
     */
    public <T> BatchHandler<T> onceInBatch(TransactionalBatchHandler<T> handler) {
        return byId(handler, handler);
    }

    /** As {@link #onceInBatch(TransactionalBatchHandler)}, where a repeat is a message with the same key, of 1 to 255 characters. */
    public <T> BatchHandler<T> onceInBatch(
            Function<? super Delivery<T>, ? extends @Nullable String> key, TransactionalBatchHandler<T> handler) {
        return byKey(key, handler, handler);
    }

    /**
     * Deletes all ids whose retention is over, and gives their number. Handlers do so by themselves, a little at a time,
     * for as long as messages arrive. Never an Err.
     */
    @CheckReturnValue
    public Result<Long, Void> prune() {
        try {
            long all = 0;
            int some;
            do {
                some = pruneSome();
                all += some;
            } while (some == PRUNED_AT_ONCE);
            return Result.ok(all);
        } catch (SQLException | RuntimeException failure) {
            return Result.defect(failure);
        }
    }

    private static <T> TransactionalBatchHandler<T> first(TransactionalHandler<T> handler) {
        return (deliveries, connection) -> handler.handle(deliveries.get(0), connection);
    }

    private static <T> Handler<T> single(BatchHandler<T> handler) {
        return delivery -> handler.handle(List.of(delivery));
    }

    private <T> BatchHandler<T> byId(TransactionalBatchHandler<T> handler, Object usersHandler) {
        return wrap(
                "the message id",
                delivery -> delivery.messageId().orElse(null),
                SourceName::ofMessage,
                handler,
                usersHandler);
    }

    private <T> BatchHandler<T> byKey(
            Function<? super Delivery<T>, ? extends @Nullable String> key,
            TransactionalBatchHandler<T> handler,
            Object usersHandler) {
        return wrap(
                "the key function's result",
                key,
                (source, delivery, given) -> source.ofKey(given),
                handler,
                usersHandler);
    }

    private <T> BatchHandler<T> wrap(
            String what,
            Function<? super Delivery<T>, ? extends @Nullable String> keyOf,
            Naming naming,
            TransactionalBatchHandler<T> handler,
            Object usersHandler) {
        Optional<String> mistake = mistake();
        if (mistake.isPresent()) {
            // No fault of the messages: they wait for a corrected deployment, and the worker's health says why.
            return deliveries -> Handler.postpone(mistake.get(), null);
        }
        HandlerTransaction transaction = new HandlerTransaction(transactions);
        TaskSchedule pruning = new TaskSchedule(retention);
        SourceNames names = new SourceNames(dataSource, name);
        return deliveries -> {
            InboxRows<T> rows = new InboxRows<>(dataSource, retention);
            for (Delivery<T> delivery : deliveries) {
                String key = keyOf.apply(delivery);
                Optional<String> problem = keyProblem(key);
                if (key == null || problem.isPresent()) {
                    return unidentified(what, problem);
                }
                SourceName source;
                try {
                    source = names.of(delivery.source());
                } catch (SQLException | RuntimeException failure) {
                    return HandlerTransaction.postpone(failure);
                }
                if (name == null
                        && delivery.source().queue().isStream()
                        && !StreamReaders.claim(dataSource, source.own(), usersHandler.getClass())) {
                    return Handler.postpone(
                            "another handler reads this stream through the inbox, so this one would take its messages"
                                    + " for repeats. Give each reader's inbox a sourceName of its own",
                            null);
                }
                rows.add(naming.row(source, delivery, key), delivery);
            }
            Result<Void, HandlerError> outcome = rows.during(() -> transaction.handleBatch(
                    rows, deliveries.size(), connection -> handler.handle(rows.unhandled(), connection)));
            if (outcome.isOk()) {
                rows.markRepeats();
                pruneInPassing(pruning, deliveries.size());
            }
            return outcome;
        };
    }

    private static Optional<String> keyProblem(@Nullable String key) {
        return key != null && key.indexOf(UNDECODABLE) >= 0
                ? Optional.of("is not UTF-8 text")
                : StoredText.keyProblem(key);
    }

    private static Result<Void, HandlerError> unidentified(String what, Optional<String> problem) {
        return Handler.reject("the inbox cannot tell this message from a repeat: " + what + " " + problem.orElse("")
                + ". Publish it with an id, or give once() a key function that fits it");
    }

    private Optional<String> mistake() {
        if (retention == null
                || retention.compareTo(Duration.ofMillis(1)) < 0
                || retention.compareTo(SqlSession.LONGEST) > 0) {
            return Optional.of("the inbox's retention is " + retention + ". It must be from 1 ms to 100 years");
        }
        return name == null
                ? Optional.empty()
                : StoredText.keyProblem(name).map(problem -> "the inbox's sourceName " + problem);
    }

    /** While pruning is behind, it deletes more rows than were added. */
    private void pruneInPassing(TaskSchedule pruning, int added) {
        try {
            for (int deleted = 0;
                    deleted <= added && pruning.take() && pruneSome() == PRUNED_AT_ONCE;
                    deleted += PRUNED_AT_ONCE) {
                pruning.unfinished();
            }
        } catch (SQLException | RuntimeException failure) {
            LOG.warn("Cannot prune the inbox, and will try again later: {}", StoredText.line(failure));
        }
    }

    private int pruneSome() throws SQLException {
        return Transaction.onTables(dataSource, sql -> {
            SqlDialect dialect = sql.dialect();
            List<Object[]> expired = sql.query(
                    "SELECT source, message_id FROM " + dialect.through("amqp_inbox", "amqp_inbox_expiry")
                            + " WHERE expires_at <= " + dialect.now()
                            + " ORDER BY expires_at LIMIT ? FOR UPDATE SKIP LOCKED",
                    row -> new Object[] {dialect.text(row, "source"), dialect.text(row, "message_id")},
                    PRUNED_AT_ONCE);
            sql.updateEach("DELETE FROM amqp_inbox WHERE source = ? AND message_id = ?", expired);
            return expired.size();
        });
    }
}
