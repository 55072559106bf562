package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.handling.DataSourceTransactions;
import io.github.amqpcontract.jdbc.handling.HandledRecord;
import io.github.amqpcontract.jdbc.handling.HandlerTransaction;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.SQLException;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Keeps how far each named reader has got in a stream, in the same transaction as its handler's writes. Immutable. */
public final class OffsetStore {
    private final DataSource dataSource;
    private final TransactionRunner transactions;

    private OffsetStore(DataSource dataSource, TransactionRunner transactions) {
        this.dataSource = dataSource;
        this.transactions = transactions;
    }

    /** The offsets in this database, whose tables {@link JdbcSchema} makes. */
    public static OffsetStore of(DataSource dataSource) {
        return new OffsetStore(dataSource, new DataSourceTransactions(dataSource));
    }

    /** Has this runner begin and end each handler's transaction, which must be on the store's database. */
    public OffsetStore transactions(TransactionRunner transactions) {
        return new OffsetStore(dataSource, transactions);
    }

    /** The reader of this source's stream that has this name, of 1 to 255 characters. Make one for each worker. */
    public Reader reader(String name, Source<?> source) {
        return new Reader(dataSource, transactions, name, source);
    }

    /**
     * One worker's view of a named reader. Pass both {@link #once} and {@link #resume} to the worker's {@code handle}.
     * Workers that use one name take turns, and each offset's writes still happen once. Thread-safe.
     */
    public static final class Reader {
        private static final long NONE = -1;
        private static final String OURS = " WHERE reader = ? AND stream = ?";

        private final DataSource dataSource;
        private final TransactionRunner transactions;
        private final String name;
        private final String stream;
        private final @Nullable String mistake;

        // Sources that share a stream have to give the worker the very same checkpoint.
        private final Callable<OptionalLong> load = this::load;
        private final ConsumeOptions.OffsetWriter save = this::save;

        /** The worker subscribed after this offset, so it gets none up to here from the stream that we know. */
        private volatile long resumedAfter = NONE;

        /** The offset that the last handler's transaction covered, which needs no saving. */
        private volatile long committed = NONE;

        private Reader(DataSource dataSource, TransactionRunner transactions, String name, Source<?> source) {
            this.transactions = transactions;
            this.dataSource = dataSource;
            this.name = StoredText.escape(Objects.toString(name, ""));
            boolean onStream =
                    source != null && source.queue() != null && source.queue().isStream();
            this.stream = onStream ? StoredText.escape(source.queue().name()) : "";
            this.mistake = onStream
                    ? StoredText.keyProblem(name)
                            .map(problem -> "a reader's name " + problem)
                            .orElse(null)
                    : "a reader needs a source on a Queue.stream(); for a queue, use an Inbox";
        }

        /** A handler that runs this one once for each offset, and commits the offset with its writes. */
        public <T> Handler<T> once(TransactionalHandler<T> handler) {
            HandlerTransaction transaction = new HandlerTransaction(transactions);
            return delivery -> {
                if (mistake != null
                        || !StoredText.escape(delivery.source().queue().name()).equals(stream)) {
                    return Handler.postpone(
                            mistake != null ? mistake : "this reader was made for another stream", null);
                }
                long offset = delivery.offset().orElseThrow();
                Step step = new Step(offset);
                Result<Void, HandlerError> outcome =
                        transaction.handle(step, connection -> handler.handle(delivery, connection));
                committed = outcome.isOk() ? offset : NONE;
                if (outcome.isOk() && !step.isNew) {
                    delivery.markRepeat();
                }
                return outcome;
            };
        }

        /** Makes the worker go on after the stored offset, and store the offsets of messages that it dead-letters. */
        public <T> ConsumeOptions<T> resume(ConsumeOptions<T> options) {
            return options.checkpoint(load, save);
        }

        /** The offset of the last finished message, if there is one. Never an Err. */
        @CheckReturnValue
        public Result<OptionalLong, Void> offset() {
            return Transaction.attempt(dataSource, this::stored);
        }

        /** Forgets the offset, so that the next worker begins where its {@code startAt} says. Never an Err. */
        @CheckReturnValue
        public Result<Void, Void> reset() {
            return Transaction.<Integer, Void>attempt(
                            dataSource, sql -> sql.update("DELETE FROM amqp_stream_offset" + OURS, name, stream))
                    .flatMap(rows -> Result.ok());
        }

        private OptionalLong load() throws SQLException {
            OptionalLong last = Transaction.onTables(dataSource, this::stored);
            resumedAfter = last.orElse(NONE);
            return last;
        }

        private void save(long offset) throws SQLException {
            if (offset != committed) {
                Transaction.onTables(dataSource, sql -> {
                    sql.dialect().createOffsetRow(sql, name, stream);
                    return sql.update(
                            "UPDATE amqp_stream_offset SET finished = ?" + OURS + " AND finished < ?",
                            offset,
                            name,
                            stream,
                            offset);
                });
            }
        }

        private OptionalLong stored(SqlSession sql) throws SQLException {
            if (mistake != null) {
                throw new IllegalArgumentException(mistake);
            }
            return sql
                    .numbers("SELECT finished FROM amqp_stream_offset" + OURS + " AND finished >= 0", name, stream)
                    .stream()
                    .mapToLong(Long::longValue)
                    .findFirst();
        }

        private final class Step implements HandledRecord {
            private final long offset;
            private boolean isNew;

            Step(long offset) {
                this.offset = offset;
            }

            @Override
            public boolean open(SqlSession sql) throws SQLException {
                isNew = sql.dialect().openOffsetRow(sql, name, stream, offset);
                if (isNew) {
                    resumedAfter = Math.min(resumedAfter, offset - 1);
                } else if (offset <= resumedAfter) {
                    // Skipping these as repeats would lose them.
                    throw new SQLException(
                            "the stream delivered offset " + offset + " to a reader that had finished " + resumedAfter
                                    + ". If the stream has been replaced, call reset() on the reader. Then start the worker again");
                }
                return isNew;
            }

            @Override
            public boolean complete(SqlSession sql) throws SQLException {
                return sql.update(
                                "UPDATE amqp_stream_offset SET finished = ?, handling = NULL" + OURS
                                        + " AND handling = ?",
                                offset,
                                name,
                                stream,
                                offset)
                        == 1;
            }
        }
    }
}
