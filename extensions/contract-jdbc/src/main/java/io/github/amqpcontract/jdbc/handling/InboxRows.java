package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.InboxKey;
import io.github.amqpcontract.jdbc.sql.InboxRowStatements;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The inbox's rows for one message or a batch. They are locked in sorted order, so that two batches which share messages
 * cannot deadlock. Belongs to the handler's thread.
 */
public final class InboxRows<T> implements HandledRecord {
    private static final Comparator<InboxKey> LOCK_ORDER =
            Comparator.comparing(InboxKey::source).thenComparing(InboxKey::id);

    /** The rows of the innermost handler that is running on this thread. */
    private static final ThreadLocal<@Nullable InboxRows<?>> RUNNING = new ThreadLocal<>();

    private final @Nullable InboxRows<?> enclosing = RUNNING.get();
    private final int depth = enclosing == null ? 0 : enclosing.depth + 1;
    private final DataSource database;
    private final Duration retention;
    private final List<Delivery<T>> deliveries = new ArrayList<>();

    /** The place of each key's first delivery. */
    private final NavigableMap<InboxKey, Integer> places = new TreeMap<>(LOCK_ORDER);

    private List<InboxKey> opened = List.of();

    public InboxRows(DataSource database, Duration retention) {
        this.database = database;
        this.retention = retention;
    }

    public void add(InboxKey key, Delivery<T> delivery) {
        places.putIfAbsent(key, deliveries.size());
        deliveries.add(delivery);
    }

    /**
     * Runs the transaction that records these rows. If a handler further out on this thread has one of them, that is a
     * Defect: this one would wait for it for ever, or take its record for an earlier delivery's.
     */
    public Result<Void, HandlerError> during(Supplier<Result<Void, HandlerError>> transaction) {
        for (InboxRows<?> outer = enclosing; outer != null; outer = outer.enclosing) {
            if (Objects.equals(outer.database, database)
                    && outer.opened.stream().anyMatch(places::containsKey)) {
                return Result.defect(new IllegalStateException("A handler of the inbox called another with the same"
                        + " message. Give only one of them the inbox, or give each a sourceName of its own."));
            }
        }
        RUNNING.set(this);
        try {
            return transaction.get();
        } finally {
            RUNNING.set(enclosing);
        }
    }

    /** The deliveries that {@link #open} found to be no repeats, in the order of their arrival. */
    public List<Delivery<T>> unhandled() {
        return opened.size() == deliveries.size()
                ? List.copyOf(deliveries)
                : opened.stream().map(places::get).sorted().map(deliveries::get).toList();
    }

    /** Tells the worker which deliveries were left out. */
    public void markRepeats() {
        if (opened.size() < deliveries.size()) {
            List<Delivery<T>> repeats = new ArrayList<>(deliveries);
            opened.stream()
                    .map(places::get)
                    .sorted(Comparator.reverseOrder())
                    .forEach(place -> repeats.remove(place.intValue()));
            repeats.forEach(Delivery::markRepeat);
        }
    }

    @Override
    public boolean open(SqlSession sql) throws SQLException {
        opened = statements(sql).open(sql, List.copyOf(places.keySet()), retention);
        return !opened.isEmpty();
    }

    @Override
    public boolean complete(SqlSession sql) throws SQLException {
        return statements(sql).complete(sql, opened) == opened.size();
    }

    @Override
    public Optional<Transaction.Work<Boolean>> completionWithCommit(SqlSession sql) {
        return statements(sql).completionWithCommit();
    }

    private InboxRowStatements statements(SqlSession sql) {
        return sql.dialect().inboxRows().within(depth);
    }
}
