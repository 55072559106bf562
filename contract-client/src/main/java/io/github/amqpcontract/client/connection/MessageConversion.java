package io.github.amqpcontract.client.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.LongString;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.SharedBodies;
import io.github.amqpcontract.wire.TransitHeaders;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts between {@link Encoded} and amqp-client's types. */
public final class MessageConversion {
    private static final int TRANSIENT = 1;
    private static final int PERSISTENT = 2;

    private static final Pattern MILLIS = Pattern.compile("\\d{1,18}");

    private MessageConversion() {}

    public static AMQP.BasicProperties properties(Encoded message) {
        return new AMQP.BasicProperties(
                message.contentType().orElse(null),
                message.contentEncoding().orElse(null),
                message.headers().isEmpty() ? null : message.headers(),
                message.isPersistent() ? PERSISTENT : TRANSIENT,
                message.priority().isPresent() ? message.priority().getAsInt() : null,
                message.correlationId().orElse(null),
                message.replyTo().orElse(null),
                message.expiration().map(time -> Long.toString(time.toMillis())).orElse(null),
                message.messageId().orElse(null),
                message.timestamp().map(Date::from).orElse(null),
                message.type().orElse(null),
                null, // The broker closes the channel over a user id that is not the connection's own.
                message.appId().orElse(null),
                null);
    }

    /** The body is not copied, so the caller must not change it. */
    public static Encoded received(String exchange, String routingKey, AMQP.BasicProperties properties, byte[] body) {
        Encoded.Builder message = SharedBodies.set(Encoded.builder(exchange, routingKey), body)
                .contentType(properties.getContentType())
                .contentEncoding(properties.getContentEncoding())
                .persistent(Integer.valueOf(PERSISTENT).equals(properties.getDeliveryMode()))
                .priority(properties.getPriority())
                .correlationId(properties.getCorrelationId())
                .replyTo(properties.getReplyTo())
                .messageId(properties.getMessageId())
                .type(properties.getType())
                .userId(properties.getUserId())
                .appId(properties.getAppId());
        if (properties.getTimestamp() != null) {
            message.timestamp(properties.getTimestamp().toInstant());
        }
        if (properties.getExpiration() != null
                && MILLIS.matcher(properties.getExpiration()).matches()) {
            message.expiration(Duration.ofMillis(Long.parseLong(properties.getExpiration())));
        }
        if (properties.getHeaders() != null) {
            properties.getHeaders().forEach((name, value) -> message.header(name, header(name, plain(value))));
        }
        return message.build();
    }

    private static @Nullable Object header(String name, @Nullable Object value) {
        return value instanceof List<?> keys && name.equals("CC") ? TransitHeaders.routed(keys) : value;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof LongString text) {
            try {
                return UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(text.getBytes()))
                        .toString();
            } catch (CharacterCodingException binary) {
                return text.getBytes();
            }
        }
        if (value instanceof List<?> list) {
            return list.stream().map(MessageConversion::plain).toList();
        }
        if (value instanceof Map<?, ?> table) {
            Map<String, @Nullable Object> plain = new LinkedHashMap<>();
            table.forEach((name, entry) -> plain.put(String.valueOf(name), plain(entry)));
            return Collections.unmodifiableMap(plain);
        }
        return value;
    }
}
