package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.jdbc.sql.InboxKey;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.worker.Delivery;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The inbox's rows for one message or a batch. They are locked in sorted order, so that two batches which share messages
 * cannot deadlock. Belongs to the handler's thread.
 */
public final class InboxRows<T> implements HandledRecord {
    private static final Comparator<InboxKey> LOCK_ORDER =
            Comparator.comparing(InboxKey::source).thenComparing(InboxKey::id);

    private final Duration retention;
    private final List<Delivery<T>> deliveries = new ArrayList<>();

    /** The place of each key's first delivery. */
    private final NavigableMap<InboxKey, Integer> places = new TreeMap<>(LOCK_ORDER);

    private List<InboxKey> opened = List.of();

    public InboxRows(Duration retention) {
        this.retention = retention;
    }

    public void add(InboxKey key, Delivery<T> delivery) {
        places.putIfAbsent(key, deliveries.size());
        deliveries.add(delivery);
    }

    /** The deliveries that {@link #open} found to be no repeats, in the order of their arrival. */
    public List<Delivery<T>> unhandled() {
        return opened.stream().map(places::get).sorted().map(deliveries::get).toList();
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
        opened = sql.dialect().inboxRows().open(sql, List.copyOf(places.keySet()), retention);
        return !opened.isEmpty();
    }

    @Override
    public boolean complete(SqlSession sql) throws SQLException {
        return sql.dialect().inboxRows().complete(sql, opened) == opened.size();
    }
}
