package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.ValueList;
import io.github.amqpcontract.worker.Delivery;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A batch's rows in the inbox. They are locked in sorted order, so that two batches which share messages cannot
 * deadlock. Belongs to the handler's thread.
 */
public final class InboxBatch<T> implements HandledRecord {
    private record Row(SourceName source, String id) {}

    private final Duration retention;

    /** The first delivery of each id, in the order of their arrival. */
    private final Map<Row, Delivery<T>> deliveries = new LinkedHashMap<>();

    private final Set<Row> opened = new HashSet<>();

    public InboxBatch(Duration retention) {
        this.retention = retention;
    }

    /** {@code id} is escaped already. */
    public void add(SourceName source, String id, Delivery<T> delivery) {
        deliveries.putIfAbsent(new Row(source, id), delivery);
    }

    /** The deliveries that {@link #open} found to be no repeats. */
    public List<Delivery<T>> unhandled() {
        return deliveries.entrySet().stream()
                .filter(entry -> opened.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public boolean open(SqlSession sql) throws SQLException {
        opened.clear();
        for (Map.Entry<SourceName, List<String>> group :
                bySource(deliveries.keySet()).entrySet()) {
            SourceName source = group.getKey();
            List<String> ids = group.getValue();
            ids.removeAll(handledUnderWiderName(sql, source, ids));
            sql.dialect()
                    .openInboxRows(sql, sql.dialect().storedSource(source.own()), ids, retention)
                    .forEach(id -> opened.add(new Row(source, id)));
        }
        return !opened.isEmpty();
    }

    @Override
    public boolean complete(SqlSession sql) throws SQLException {
        SqlDialect dialect = sql.dialect();
        int completed = 0;
        for (Map.Entry<SourceName, List<String>> group : bySource(opened).entrySet()) {
            for (ValueList ids : dialect.lists(group.getValue().toArray(String[]::new))) {
                completed += sql.update(
                        "UPDATE " + dialect.byPrimaryKey("amqp_inbox")
                                + " SET handled = TRUE WHERE source = ? AND message_id " + ids.test()
                                + " AND NOT handled",
                        dialect.storedSource(group.getKey().own()),
                        ids);
            }
        }
        return completed == opened.size();
    }

    private static Set<String> handledUnderWiderName(SqlSession sql, SourceName source, List<String> ids)
            throws SQLException {
        SqlDialect dialect = sql.dialect();
        Set<String> handled = new HashSet<>();
        if (!source.wider().equals(source.own())) {
            for (ValueList some : dialect.lists(ids.toArray(String[]::new))) {
                handled.addAll(sql.query(
                        "SELECT message_id FROM amqp_inbox WHERE source = ? AND message_id " + some.test()
                                + " AND handled",
                        row -> dialect.text(row, "message_id"),
                        dialect.storedSource(source.wider()),
                        some));
            }
        }
        return handled;
    }

    private static Map<SourceName, List<String>> bySource(Set<Row> rows) {
        Map<SourceName, List<String>> groups = new TreeMap<>(Comparator.comparing(SourceName::own));
        rows.stream()
                .sorted(Comparator.comparing(Row::id))
                .forEach(row -> groups.computeIfAbsent(row.source, any -> new ArrayList<>())
                        .add(row.id));
        return groups;
    }
}
