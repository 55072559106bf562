package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.console.message.Sha256;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * All of a letter but its body, as the temporary file and a download hold it.
 *
 * @param binaryHeaders those that are Base64 here, and were bytes
 * @param dateHeaders those that are text here, and were AMQP timestamps
 */
public record StoredLetter(
        @Nullable String messageId,
        String deadLetterQueue,
        @Nullable String queue,
        String kind,
        String reason,
        int attempts,
        @Nullable Long failedAt,
        @Nullable String exchange,
        String routingKey,
        Map<String, String> properties,
        Map<String, @Nullable Object> headers,
        List<String> binaryHeaders,
        List<String> dateHeaders) {
    /** These describe one delivery or one copy, and so differ each time that the queue is read. */
    private static final Set<String> OF_ONE_COPY =
            Set.of("x-amqp-contract-pass", "x-publish-sequence", "x-delivery-count", "x-acquired-count", "CC", "BCC");

    /** These are added or rewritten when a letter is first copied. */
    private static final Pattern OF_THE_STORY = Pattern.compile("x-(original-.*|death|(first|last)-death-.*)");

    static StoredLetter of(DeadLetter letter, String deadLetterQueue) {
        Encoded raw = letter.raw();
        Map<String, String> properties = new TreeMap<>();
        raw.contentType().ifPresent(value -> properties.put("contentType", value));
        raw.contentEncoding().ifPresent(value -> properties.put("contentEncoding", value));
        raw.correlationId().ifPresent(value -> properties.put("correlationId", value));
        raw.replyTo().ifPresent(value -> properties.put("replyTo", value));
        raw.type().ifPresent(value -> properties.put("type", value));
        raw.appId().ifPresent(value -> properties.put("appId", value));
        raw.timestamp().ifPresent(value -> properties.put("timestamp", value.toString()));
        raw.priority().ifPresent(value -> properties.put("priority", Integer.toString(value)));
        Map<String, @Nullable Object> headers = new TreeMap<>(raw.headers());
        headers.keySet().removeAll(OF_ONE_COPY);
        return new StoredLetter(
                letter.messageId().orElse(null),
                deadLetterQueue,
                letter.queue().orElse(null),
                letter.kind(),
                letter.reason(),
                letter.attempts(),
                letter.time().map(Instant::toEpochMilli).orElse(null),
                letter.exchange().orElse(null),
                letter.routingKey(),
                properties,
                headers,
                namesOf(headers, byte[].class),
                namesOf(headers, Date.class));
    }

    /** The same each time that the queue is read. A letter that is replayed and fails again has a new time, and so a new one. */
    UUID fingerprint(byte[] body) {
        Map<String, @Nullable Object> lasting = new TreeMap<>(headers);
        lasting.keySet().removeIf(name -> OF_THE_STORY.matcher(name).matches());
        MessageDigest digest = Sha256.start();
        digest.update(ConsoleJson.text(Arrays.asList(messageId, queue, kind, failedAt, routingKey, properties, lasting))
                .getBytes(UTF_8));
        ByteBuffer hash = ByteBuffer.wrap(digest.digest(body));
        return new UUID(hash.getLong(), hash.getLong());
    }

    /** As its producer addressed it. */
    Encoded message(byte[] body) {
        Encoded.Builder message = Encoded.builder(Objects.toString(exchange, ""), routingKey)
                .body(body)
                .messageId(messageId)
                .contentType(properties.get("contentType"))
                .contentEncoding(properties.get("contentEncoding"))
                .type(properties.get("type"));
        headers.forEach((name, value) -> message.header(name, original(name, value)));
        return message.build();
    }

    private @Nullable Object original(String name, @Nullable Object value) {
        if (binaryHeaders.contains(name)) {
            return ConsoleJson.MAPPER.convertValue(value, byte[].class);
        }
        if (dateHeaders.contains(name)) {
            return ConsoleJson.MAPPER.convertValue(value, Date.class);
        }
        return value instanceof BigDecimal decimal ? (Object) decimal.doubleValue() : value;
    }

    private static List<String> namesOf(Map<String, @Nullable Object> headers, Class<?> type) {
        return headers.keySet().stream()
                .filter(name -> type.isInstance(headers.get(name)))
                .toList();
    }
}
