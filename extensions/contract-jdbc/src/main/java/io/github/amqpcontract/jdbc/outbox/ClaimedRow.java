package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A row that is about to be published. The message is an Err, with the reason, if the row cannot be read. */
record ClaimedRow(long id, int failures, int refusals, Result<Encoded, String> message) {
    static final String COLUMNS = "id, failures, refusals, message_id, exchange, routing_key, envelope, body";

    static ClaimedRow read(SqlDialect dialect, ResultSet row) throws SQLException {
        Encoded.Builder columns = Encoded.builder(
                        StoredText.unescape(dialect.text(row, "exchange")),
                        StoredText.unescape(dialect.text(row, "routing_key")))
                .messageId(StoredText.unescape(dialect.text(row, "message_id")))
                .body(row.getBytes("body"));
        Result<Encoded, String> message;
        try {
            message = Result.ok(StoredEnvelope.read(dialect.text(row, "envelope"), columns));
        } catch (RuntimeException unreadable) {
            message = Result.err("its envelope cannot be read: " + unreadable.getMessage());
        }
        return new ClaimedRow(row.getLong("id"), row.getInt("failures"), row.getInt("refusals"), message);
    }
}
