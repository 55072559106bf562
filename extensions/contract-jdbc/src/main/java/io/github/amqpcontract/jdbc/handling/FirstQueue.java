package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.jdbc.sql.InboxKey;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * The first in a line of queues that have replaced each other. The inbox keeps its name for all of them, so that every release
 * locks the same row for one message. A contract forgets that name when {@code replaces} goes, so a row of the inbox remembers
 * it, under a source that no escaped text begins as. That row is a stored format.
 */
record FirstQueue(String name, boolean existing) {
    private static final String SOURCE_PREFIX = "\\>";
    private static final String EXISTING_PREFIX = "\\e";

    static FirstQueue itself(Queue queue) {
        return new FirstQueue(queue.name(), queue.isExisting());
    }

    /** Remembers what the contract says, or else recalls it. */
    static FirstQueue of(Queue queue, SqlSession sql) throws SQLException {
        Queue old = queue.replaced().orElse(null);
        if (old == null) {
            return recall(queue, sql);
        }
        FirstQueue first = recall(old, sql);
        if (!remembered(queue, sql).equals(Optional.of(first))) {
            InboxKey row = new InboxKey(source(queue), first.stored(), List.of());
            sql.update("DELETE FROM amqp_inbox WHERE source = ? AND message_id <> ?", row.source(), row.id());
            if (sql.dialect().inboxRows().openOne(sql, row, SqlSession.LONGEST)) {
                sql.dialect().inboxRows().complete(sql, List.of(row));
            }
        }
        return first;
    }

    private static FirstQueue recall(Queue queue, SqlSession sql) throws SQLException {
        Optional<FirstQueue> remembered = remembered(queue, sql);
        if (remembered.isPresent()) {
            return remembered.get();
        }
        return queue.replaced().isPresent() ? recall(queue.replaced().get(), sql) : itself(queue);
    }

    private static Optional<FirstQueue> remembered(Queue queue, SqlSession sql) throws SQLException {
        return sql
                .query(
                        "SELECT message_id FROM amqp_inbox WHERE source = ? ORDER BY message_id",
                        row -> parse(sql.dialect().text(row, "message_id")),
                        source(queue))
                .stream()
                .findFirst();
    }

    private static String source(Queue queue) {
        return SOURCE_PREFIX + StoredText.escape(queue.name());
    }

    private String stored() {
        return (existing ? EXISTING_PREFIX : "") + StoredText.escape(name);
    }

    private static FirstQueue parse(String stored) {
        boolean existing = stored.startsWith(EXISTING_PREFIX);
        return new FirstQueue(StoredText.unescape(stored.substring(existing ? EXISTING_PREFIX.length() : 0)), existing);
    }
}
