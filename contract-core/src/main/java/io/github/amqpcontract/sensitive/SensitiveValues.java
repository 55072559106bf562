package io.github.amqpcontract.sensitive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.wire.BodyCharset;
import io.github.amqpcontract.wire.BodyInflation;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.SharedBodies;
import io.github.amqpcontract.wire.TransitHeaders;
import java.io.IOException;
import java.util.Base64;
import java.util.Date;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The sensitive values of one message, read from its bytes, so that a message which broke its schema has them too. It masks
 * them in the message, and in any text about it. Immutable once it is made.
 */
public final class SensitiveValues {
    public static final String MASK = "***";

    private static final int MOST_WORDS = 16 << 10;
    private static final String JSON = "application/json";
    private static final Pattern NOT_A_WORD = Pattern.compile("[^\\p{L}\\p{N}]+");

    /** The tools act on these, and they hold the contract's names and ids, not a payload. */
    private static final Set<String> NAMES_AND_IDS = Set.of(
            Names.SENSITIVE,
            Names.CAUSED_BY,
            Names.PASS,
            Names.FAILED_QUEUE,
            Names.FAILURE_KIND,
            Names.ORIGINAL_EXCHANGE,
            Names.FRAMES,
            Names.SERVICE,
            Names.HOST);

    private final SensitivePaths paths;
    private final Encoded message;
    private final Set<String> values = new HashSet<>();

    /** Null if the body has nothing to hide. */
    private @Nullable String maskedBody;

    private SensitiveValues(SensitivePaths paths, Encoded message, int maxInflated) {
        this.paths = paths;
        this.message = message;
        if (paths.isEmpty()) {
            return;
        }
        message.headers().forEach((name, value) -> {
            if (isSensitive(name) && value != null) {
                collect(value);
            }
        });
        if (!paths.ofBody().isEmpty() && message.bodySize() > 0) {
            readBody(maxInflated);
        }
    }

    /** By the paths that the message names, and those of the schema. */
    public static SensitiveValues of(Schema<?> schema, Encoded message) {
        return of(SensitivePaths.of(schema), message);
    }

    /** By the paths that the message names, and these. */
    public static SensitiveValues of(SensitivePaths known, Encoded message) {
        return of(known, message, Limits.defaults().maxBodyBytes());
    }

    /**
     * As {@link #of(SensitivePaths, Encoded)}, under another limit than the default.
     *
     * @param maxInflated a compressed body that is larger than this is not read, and is hidden whole
     */
    public static SensitiveValues of(SensitivePaths known, Encoded message, int maxInflated) {
        return new SensitiveValues(known.and(SensitivePaths.namedBy(message)), message, maxInflated);
    }

    public boolean isEmpty() {
        return values.isEmpty() && maskedBody == null;
    }

    /** The text with {@link #MASK} for each value that it quotes, whole or in part. */
    public String mask(String text) {
        return TextMask.apply(text, values);
    }

    Set<String> values() {
        return values;
    }

    /** The message as it may be shown. If that is another, it has the header {@link Names#MASKED}. */
    public Encoded maskedMessage() {
        if (isEmpty()) {
            return message;
        }
        Encoded.Builder masked = paths.stamp(message).toBuilder()
                .to(message.exchange(), mask(message.routingKey()))
                .correlationId(message.correlationId().map(this::mask).orElse(null))
                .header(Names.MASKED, true);
        message.headers().forEach((name, value) -> {
            if (name != null && value != null && !NAMES_AND_IDS.contains(name)) {
                masked.header(name, isSensitive(name) ? MASK : maskWithin(value));
            }
        });
        if (maskedBody != null) {
            masked.body(maskedBody.getBytes(UTF_8)).contentEncoding(null);
            boolean describesIt = BodyCharset.of(message).equals(UTF_8)
                    && message.contentType().orElse(JSON).contains("json");
            if (!describesIt) {
                masked.contentType(JSON);
            }
        }
        return masked.build();
    }

    /** The library's own headers tell a letter's story, even when all of a producer's are sensitive. */
    private boolean isSensitive(@Nullable String header) {
        return header != null && paths.hasHeader(header) && !TransitHeaders.includes(header, null);
    }

    private @Nullable Object maskWithin(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(this::maskWithin).toList();
        }
        if (value instanceof Map<?, ?> table) {
            Map<Object, @Nullable Object> masked = new LinkedHashMap<>();
            // Of the broker's record of a death, only the keys come from a message.
            boolean death = table.containsKey("routing-keys");
            table.forEach((name, entry) ->
                    masked.put(name, death && !"routing-keys".equals(name) ? entry : maskWithin(entry)));
            return masked;
        }
        return value instanceof String text ? mask(text) : value;
    }

    private void collect(Object header) {
        if (header instanceof byte[] bytes) {
            values.add(new String(bytes, UTF_8));
            values.add(Base64.getEncoder().encodeToString(bytes));
        } else {
            values.add(header instanceof Date time ? time.toInstant().toString() : header.toString());
        }
    }

    private void readBody(int maxInflated) {
        String text = "";
        try {
            Optional<byte[]> bytes = BodyInflation.isCompressed(message)
                    ? BodyInflation.inflate(message, maxInflated)
                    : Optional.of(SharedBodies.of(message));
            text = new String(bytes.orElse(new byte[0]), BodyCharset.of(message));
            BodyMask.Masked masked =
                    BodyMask.apply(text.startsWith("\ufeff") ? text.substring(1) : text, paths.ofBody());
            values.addAll(masked.values());
            maskedBody = masked.values().isEmpty() ? null : masked.json();
        } catch (IOException unreadable) {
            // Any part of it may be sensitive, and a parser's complaint quotes the word at which it stopped.
            maskedBody = '"' + MASK + '"';
            values.add(text);
            NOT_A_WORD
                    .splitAsStream(text)
                    .filter(word -> word.length() > 2)
                    .limit(MOST_WORDS)
                    .forEach(values::add);
        }
    }
}
