package io.github.amqpcontract.wire;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The argument tables of declarations: sorted and unmodifiable, so that equal declarations compare equal. */
public final class Arguments {
    public static final String QUEUE_TYPE = "x-queue-type";
    public static final String MESSAGE_TTL = "x-message-ttl";
    public static final String EXPIRES = "x-expires";
    public static final String MAX_LENGTH = "x-max-length";
    public static final String MAX_LENGTH_BYTES = "x-max-length-bytes";
    public static final String MAX_PRIORITY = "x-max-priority";
    public static final String CONSUMER_PRIORITY = "x-priority";
    public static final String MAX_AGE = "x-max-age";
    public static final String SEGMENT_BYTES = "x-stream-max-segment-size-bytes";
    public static final String SINGLE_ACTIVE_CONSUMER = "x-single-active-consumer";
    public static final String DELIVERY_LIMIT = "x-delivery-limit";
    public static final String DEAD_LETTER_EXCHANGE = "x-dead-letter-exchange";
    public static final String DEAD_LETTER_KEY = "x-dead-letter-routing-key";
    public static final String DEAD_LETTER_STRATEGY = "x-dead-letter-strategy";
    public static final String AT_LEAST_ONCE = "at-least-once";
    public static final String OVERFLOW = "x-overflow";
    public static final String DROP_HEAD = "drop-head";
    public static final String REJECT_PUBLISH = "reject-publish";
    public static final String ALTERNATE_EXCHANGE = "alternate-exchange";

    /** The longest TTL that RabbitMQ takes: ten years. */
    public static final long MAX_TTL_MILLIS = 315_360_000_000L;

    /** Stands in for a null, for the check to report. */
    public enum Missing {
        VALUE
    }

    private Arguments() {}

    public static Map<String, Object> with(Map<String, Object> table, @Nullable String name, @Nullable Object value) {
        Map<String, Object> next = new TreeMap<>(table);
        boolean narrow = value instanceof Integer || value instanceof Short || value instanceof Byte;
        next.put(
                Objects.toString(name, ""),
                narrow && value instanceof Number number
                        ? (Object) number.longValue()
                        : Objects.requireNonNullElse(value, Missing.VALUE));
        return Collections.unmodifiableMap(next);
    }

    /** Whether two header values are equal. An integer's width does not count, since producers choose it as they like. */
    public static boolean isSame(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Number first && other instanceof Number second) {
            return first.longValue() == second.longValue() && first.doubleValue() == second.doubleValue();
        }
        return Objects.deepEquals(one, other);
    }

    /** Saturates rather than overflow. Null is negative, which no option accepts. */
    public static long millis(@Nullable Duration duration) {
        return duration == null ? -1 : TimeUnit.MILLISECONDS.convert(duration);
    }
}
