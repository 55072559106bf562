package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.jdbc.sql.SqlSession;
import java.sql.SQLException;
import java.time.Duration;

/** One message's row in the inbox. {@code id} is escaped already. */
public record InboxRecord(SourceName source, String id, Duration retention) implements HandledRecord {
    private static final String ROW = " WHERE source = ? AND message_id = ?";
    private static final String UNHANDLED = ROW + " AND NOT handled";

    @Override
    public boolean open(SqlSession sql) throws SQLException {
        return !isHandledUnderWiderName(sql) && (insert(sql) || takeOver(sql));
    }

    @Override
    public boolean complete(SqlSession sql) throws SQLException {
        return sql.update("UPDATE amqp_inbox SET handled = TRUE" + UNHANDLED, source.own(), id) == 1;
    }

    private boolean isHandledUnderWiderName(SqlSession sql) throws SQLException {
        return !source.wider().equals(source.own())
                && !sql.numbers("SELECT 1 FROM amqp_inbox" + ROW + " AND handled", source.wider(), id)
                        .isEmpty();
    }

    private boolean insert(SqlSession sql) throws SQLException {
        return sql.insertIfAbsent(
                "INSERT INTO amqp_inbox (source, message_id, expires_at) VALUES (?, ?, " + SqlSession.FROM_NOW + ")",
                source.own(),
                id,
                retention);
    }

    /** An unhandled row is left by a handler that got a COMMIT past its connection, and then failed. */
    private boolean takeOver(SqlSession sql) throws SQLException {
        String renew = "UPDATE amqp_inbox SET expires_at = " + SqlSession.FROM_NOW + UNHANDLED;
        return sql.update(renew, retention, source.own(), id) == 1;
    }
}
