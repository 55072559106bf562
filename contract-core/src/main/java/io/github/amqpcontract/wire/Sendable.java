package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.ValidationError.Issue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what the AMQP client or the broker would refuse, before it can cost other messages their channel. */
public final class Sendable {
    /** The most that each limit may be raised to. */
    public static final Limits WIDEST =
            Limits.defaults().maxBodyBytes(512 << 20).maxNesting(1000).maxHeaderBytes(112 << 10);

    private static final Duration MAX_EXPIRATION = Duration.ofDays(3650);

    /** As deep as amqp-client reads. */
    public static final int MAX_HEADER_DEPTH = 32;

    /** Measuring stops here, so that a table that contains itself takes no time. */
    private static final int TOO_LARGE = 1 << 30;

    private Sendable() {}

    /** Everything that keeps the message from being sent, each with its field. */
    public static List<Issue> issues(Encoded message, Limits limits) {
        List<Issue> found = List.of();
        found = add(found, "exchange", shortProblem(message.exchange()));
        found = add(found, "routingKey", shortProblem(message.routingKey()));
        found = add(found, "messageId", shortProblem(message.messageId().orElse("")));
        found = add(found, "correlationId", shortProblem(message.correlationId().orElse("")));
        found = add(found, "replyTo", shortProblem(message.replyTo().orElse("")));
        found = add(found, "contentType", shortProblem(message.contentType().orElse("")));
        found = add(
                found, "contentEncoding", shortProblem(message.contentEncoding().orElse("")));
        found = add(found, "type", shortProblem(message.type().orElse("")));
        found = add(found, "appId", shortProblem(message.appId().orElse("")));
        int priority = message.priority().orElse(0);
        if (priority < 0 || priority > 255) {
            found = add(found, "priority", "must be from 0 to 255, but is " + priority);
        }
        Duration expiration = message.expiration().orElse(Duration.ZERO);
        if (expiration.isNegative() || expiration.compareTo(MAX_EXPIRATION) > 0) {
            found = add(found, "expiration", "must be from 0 to 3650 days, but is " + expiration);
        }
        long seconds =
                message.timestamp().isPresent() ? message.timestamp().get().getEpochSecond() : 0;
        if (seconds < 0 || seconds > Long.MAX_VALUE / 1000) {
            found = add(found, "timestamp", "must not be before 1970 or beyond what java.util.Date holds");
        }
        if (message.bodySize() > limits.maxBodyBytes()) {
            found = add(found, "body", overLimit(message.bodySize(), limits.maxBodyBytes(), "maxBodyBytes"));
        }
        return message.headers().isEmpty() ? found : addHeaders(found, message.headers(), limits);
    }

    /** The bytes that the table's entries take in a frame; a very large number if it contains itself. */
    public static int headerBytes(Map<String, ? extends @Nullable Object> headers) {
        return headers.isEmpty() ? 0 : (int) Math.min(tableBytes(headers, 0), TOO_LARGE);
    }

    /** Why these limits cannot be used. */
    public static Optional<String> limitsProblem(Limits limits) {
        if (limits == null) {
            return Optional.of("the limits are null; start from Limits.defaults()");
        }
        String problem = rangeProblem("maxBodyBytes", limits.maxBodyBytes(), WIDEST.maxBodyBytes());
        if (problem == null) {
            problem = rangeProblem("maxNesting", limits.maxNesting(), WIDEST.maxNesting());
        }
        if (problem == null) {
            problem = rangeProblem("maxHeaderBytes", limits.maxHeaderBytes(), WIDEST.maxHeaderBytes());
        }
        return Optional.ofNullable(problem);
    }

    /** The message for a size past one of the {@link Limits}. */
    public static String overLimit(int bytes, int limit, String name) {
        return bytes + " bytes is over the limit of " + limit + " (Limits." + name + ")";
    }

    /** Why the text would not survive as UTF-8, or null. */
    public static @Nullable String textProblem(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isSurrogate(c)) {
                i++;
                if (i == text.length() || !Character.isSurrogatePair(c, text.charAt(i))) {
                    return "holds half of a surrogate pair, which is not Unicode text";
                }
            }
        }
        return null;
    }

    private static @Nullable String rangeProblem(String name, int value, int max) {
        return value >= 1 && value <= max ? null : "Limits." + name + " must be from 1 to " + max + ", but is " + value;
    }

    private static List<Issue> addHeaders(List<Issue> before, Map<String, @Nullable Object> headers, Limits limits) {
        List<Issue> found = before;
        for (Map.Entry<?, ?> header : headers.entrySet()) {
            Object name = header.getKey();
            String problem = "CC".equals(name) || "BCC".equals(name)
                    ? "is reserved: the broker routes by it"
                    : entryProblem(header, 0);
            if (problem != null) {
                found = add(found, "headers." + Text.cut(String.valueOf(name), 80), problem);
            }
        }
        int bytes = headerBytes(headers);
        boolean explained = bytes == TOO_LARGE && !found.isEmpty();
        return bytes <= limits.maxHeaderBytes() || explained
                ? found
                : add(found, "headers", overLimit(bytes, limits.maxHeaderBytes(), "maxHeaderBytes"));
    }

    private static @Nullable String entryProblem(Map.Entry<?, ?> entry, int depth) {
        if (!(entry.getKey() instanceof String name)) {
            return "has a name that is " + (entry.getKey() == null ? "null" : "not a String");
        }
        String problem = shortProblem(name);
        return problem == null ? valueProblem(entry.getValue(), depth) : "has a name that " + problem;
    }

    private static @Nullable String valueProblem(@Nullable Object value, int depth) {
        if (value instanceof String text) {
            return textProblem(text);
        }
        if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue()) ? null : "must be a finite number";
        }
        if (value instanceof BigDecimal decimal) {
            boolean fits = decimal.scale() >= 0
                    && decimal.scale() <= 255
                    && decimal.unscaledValue().bitLength() < Integer.SIZE;
            return fits ? null : "does not fit an AMQP decimal (32 bits, scale 0 to 255); send it as text";
        }
        if (value == null || value instanceof byte[] || fixedBytes(value) > 0) {
            return null;
        }
        Iterable<?> items = value instanceof Map<?, ?> table ? table.entrySet() : items(value);
        if (items == null) {
            return "holds a " + value.getClass().getTypeName() + ", which AMQP cannot carry; use a String, a number,"
                    + " a Boolean, a Date, a byte[], or a List or Map of those";
        }
        if (depth == MAX_HEADER_DEPTH) {
            return "is nested more than " + MAX_HEADER_DEPTH + " levels deep, or contains itself";
        }
        for (Object item : items) {
            String problem = value instanceof Map
                    ? entryProblem((Map.Entry<?, ?>) item, depth + 1)
                    : valueProblem(item, depth + 1);
            if (problem != null) {
                return problem;
            }
        }
        return null;
    }

    private static long tableBytes(Map<?, ?> table, int depth) {
        long bytes = 0;
        for (Map.Entry<?, ?> entry : table.entrySet()) {
            bytes += 1 + (entry.getKey() instanceof String name ? utf8Bytes(name) : 0);
            bytes += valueBytes(entry.getValue(), depth);
            if (bytes >= TOO_LARGE) {
                break;
            }
        }
        return bytes;
    }

    /** A type tag, then a value of fixed width or a four-byte length and the content. */
    private static long valueBytes(@Nullable Object value, int depth) {
        if (value instanceof String text) {
            return 5 + utf8Bytes(text);
        }
        if (value instanceof byte[] bytes) {
            return 5L + bytes.length;
        }
        if (value == null || fixedBytes(value) > 0) {
            return 1L + fixedBytes(value);
        }
        // Deeper than we send: a delivery is measured too, and the broker nests its own headers.
        if (depth > 8 * MAX_HEADER_DEPTH) {
            return TOO_LARGE;
        }
        if (value instanceof Map<?, ?> table) {
            return 5 + tableBytes(table, depth + 1);
        }
        long bytes = 5;
        List<?> items = items(value);
        if (items != null) {
            for (Object item : items) {
                bytes += valueBytes(item, depth + 1);
                if (bytes >= TOO_LARGE) {
                    break;
                }
            }
        }
        return bytes;
    }

    private static int fixedBytes(@Nullable Object value) {
        if (value instanceof Long || value instanceof Double || value instanceof Date) {
            return 8;
        }
        if (value instanceof Integer || value instanceof Float) {
            return 4;
        }
        if (value instanceof Byte || value instanceof Boolean) {
            return 1;
        }
        if (value instanceof Short) {
            return 2;
        }
        return value instanceof BigDecimal ? 5 : 0;
    }

    private static @Nullable List<?> items(Object value) {
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return value instanceof List<?> list ? list : null;
    }

    private static long utf8Bytes(String text) {
        long bytes = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                bytes += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
            }
        }
        return bytes;
    }

    private static @Nullable String shortProblem(String text) {
        return Text.isShort(text)
                ? textProblem(text)
                : "takes " + Text.bytes(text) + " bytes in UTF-8, and AMQP allows " + Text.SHORT_STRING;
    }

    private static List<Issue> add(List<Issue> found, String path, @Nullable String problem) {
        if (problem == null) {
            return found;
        }
        List<Issue> more = found.isEmpty() ? new ArrayList<>() : found;
        more.add(Issue.of(path, problem));
        return more;
    }
}
