package io.github.amqpcontract;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The argument tables of declarations: sorted and unmodifiable, so that equal declarations compare equal. */
final class Arguments {
    static final String QUEUE_TYPE = "x-queue-type";
    static final String MESSAGE_TTL = "x-message-ttl";
    static final String EXPIRES = "x-expires";
    static final String MAX_LENGTH = "x-max-length";
    static final String MAX_LENGTH_BYTES = "x-max-length-bytes";
    static final String MAX_PRIORITY = "x-max-priority";
    static final String MAX_AGE = "x-max-age";
    static final String SEGMENT_BYTES = "x-stream-max-segment-size-bytes";
    static final String SINGLE_ACTIVE_CONSUMER = "x-single-active-consumer";
    static final String DELIVERY_LIMIT = "x-delivery-limit";
    static final String DEAD_LETTER_EXCHANGE = "x-dead-letter-exchange";
    static final String DEAD_LETTER_KEY = "x-dead-letter-routing-key";
    static final String DEAD_LETTER_STRATEGY = "x-dead-letter-strategy";
    static final String AT_LEAST_ONCE = "at-least-once";
    static final String OVERFLOW = "x-overflow";
    static final String DROP_HEAD = "drop-head";
    static final String REJECT_PUBLISH = "reject-publish";
    static final String ALTERNATE_EXCHANGE = "alternate-exchange";

    /** The longest TTL that RabbitMQ takes: ten years. */
    static final long MAX_TTL_MILLIS = 315_360_000_000L;

    /** Stands in for a null, for the check to report. */
    enum Missing {
        VALUE
    }

    private Arguments() {}

    static Map<String, Object> with(Map<String, Object> table, @Nullable String name, @Nullable Object value) {
        Map<String, Object> next = new TreeMap<>(table);
        boolean narrow = value instanceof Integer || value instanceof Short || value instanceof Byte;
        next.put(
                Objects.toString(name, ""),
                narrow && value instanceof Number number
                        ? (Object) number.longValue()
                        : Objects.requireNonNullElse(value, Missing.VALUE));
        return Collections.unmodifiableMap(next);
    }

    /** Saturates rather than overflow. Null is negative, which no option accepts. */
    static long millis(@Nullable Duration duration) {
        return duration == null ? -1 : TimeUnit.MILLISECONDS.convert(duration);
    }
}
