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
        return !isHandledUnderWiderName(sql)
                && sql.dialect().openInboxRow(sql, stored(sql, source.own()), id, retention);
    }

    @Override
    public boolean complete(SqlSession sql) throws SQLException {
        return sql.update("UPDATE amqp_inbox SET handled = TRUE" + UNHANDLED, stored(sql, source.own()), id) == 1;
    }

    private boolean isHandledUnderWiderName(SqlSession sql) throws SQLException {
        return !source.wider().equals(source.own())
                && !sql.numbers("SELECT 1 FROM amqp_inbox" + ROW + " AND handled", stored(sql, source.wider()), id)
                        .isEmpty();
    }

    private static String stored(SqlSession sql, String name) {
        return sql.dialect().storedSource(name);
    }
}
