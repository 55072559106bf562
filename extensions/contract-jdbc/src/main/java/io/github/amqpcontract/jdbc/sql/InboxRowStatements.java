package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Writes the inbox's rows, in a handler's transaction and at any isolation level. A row that exists and is not handled
 * is taken over: it was left by a handler that got a COMMIT past its connection, and then failed.
 */
public interface InboxRowStatements {
    String COMPLETE = "UPDATE amqp_inbox SET handled = TRUE WHERE source = ? AND message_id = ? AND NOT handled";

    /** The statements for a handler that runs inside this many others, whose transaction it may share. */
    default InboxRowStatements within(int handlers) {
        return this;
    }

    /** Locks a message's row, waiting for whoever has it, and starts its retention. False if it was handled before. */
    boolean openOne(SqlSession sql, InboxKey key, Duration retention) throws SQLException;

    /** The same for several, which it locks in the order given. Gives those that were not handled before. */
    default List<InboxKey> open(SqlSession sql, List<InboxKey> keys, Duration retention) throws SQLException {
        List<InboxKey> opened = new ArrayList<>();
        for (InboxKey key : keys) {
            if (openOne(sql, key, retention)) {
                opened.add(key);
            }
        }
        return opened;
    }

    /** Marks opened rows as handled, and says how many of them were still there. */
    default int complete(SqlSession sql, List<InboxKey> keys) throws SQLException {
        int completed = 0;
        for (InboxKey key : keys) {
            completed += sql.update(COMPLETE, key.source(), key.id());
        }
        return completed;
    }

    /** A step that commits too, in the same round trip, if the opened rows are still there. It says whether they were. */
    default Optional<Transaction.Work<Boolean>> completionWithCommit() {
        return Optional.empty();
    }

    /** Whether the message was handled under one of its other sources, as a condition that takes no lock. */
    static String handledElsewhere(List<String> otherSources, String id, List<Object> values) {
        if (otherSources.isEmpty()) {
            return "FALSE";
        }
        values.addAll(otherSources);
        values.add(id);
        return "EXISTS (SELECT 1 FROM amqp_inbox other WHERE other.source IN (?" + ", ?".repeat(otherSources.size() - 1)
                + ") AND other.message_id = ? AND other.handled)";
    }
}
