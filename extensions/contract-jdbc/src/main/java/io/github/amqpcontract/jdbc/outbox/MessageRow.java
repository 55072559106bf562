package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;

/** A message as either of the outbox's tables stores it. */
public final class MessageRow {
    static final String COLUMNS = "message_id, exchange, routing_key, envelope, body";

    private final Encoded message;
    private final String envelope;
    private final byte[] body;

    /** The message must have an id, and must have passed {@link Encoded#check}. */
    public MessageRow(Encoded message) {
        this.message = message;
        this.envelope = StoredEnvelope.write(message);
        this.body = message.body();
    }

    public String messageId() {
        return message.messageId().orElseThrow();
    }

    /** Why the database would not take it. */
    public Optional<String> sizeProblem(SqlSession sql) throws SQLException {
        // A character takes at most three bytes.
        return sql.dialect().sizeProblem(sql, body.length + 3L * envelope.length());
    }

    /** The parameters for {@link #COLUMNS}, followed by these. */
    Object[] valuesAnd(Object... others) {
        Stream<Object> own = Stream.of(
                StoredText.escape(messageId()),
                StoredText.escape(message.exchange()),
                StoredText.escape(message.routingKey()),
                envelope,
                body);
        return Stream.concat(own, Stream.of(others)).toArray();
    }
}
