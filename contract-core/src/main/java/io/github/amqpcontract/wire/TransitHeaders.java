package io.github.amqpcontract.wire;

import java.util.AbstractList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The headers that the broker and this library add to a message on its way. They tell that message's story, so a new one
 * does not take them over when a handler copies its delivery's headers.
 */
public final class TransitHeaders {
    /** When a message was published, in epoch milliseconds. An interceptor of the meters adds it. */
    public static final String PUBLISHED_AT = "x-published-at";

    /** When the broker got a message, if it is configured to say so. */
    static final String ACCEPTED_AT = "timestamp_in_ms";

    private static final Set<String> BROKERS = Set.of(
            Names.DEATHS,
            Names.DELIVERY_COUNT,
            Names.ACQUIRED_COUNT,
            Names.STREAM_OFFSET,
            "x-received-from",
            "x-shovelled",
            "x-shovelled-timestamp",
            "x-routed-by",
            ACCEPTED_AT);

    private static final Set<String> OURS = Set.of(
            Names.RETRY_COUNT,
            Names.LAST_ERROR,
            Names.FIRST_FAILURE,
            Names.ORIGINAL_KEY,
            Names.ORIGINAL_EXCHANGE,
            Names.ORIGINAL_USER,
            Names.DROPPED_HEADERS,
            Names.FAILED_QUEUE,
            Names.FAILURE_KIND,
            Names.FAILED_ATTEMPTS,
            Names.FAILED_AT,
            Names.FAILED_OFFSET,
            Names.PUBLISH_SEQUENCE,
            Names.SUSPECT,
            PUBLISHED_AT);

    private TransitHeaders() {}

    /** Whether a new message leaves this header out. */
    public static boolean includes(@Nullable String name, @Nullable Object value) {
        return name != null
                && (isOfTheBroker(name)
                        || OURS.contains(name)
                        || name.startsWith("x-amqp-contract-")
                        || name.startsWith(Partitions.HEADER_PREFIX)
                        || (name.equals("CC") && value instanceof RoutedKeys));
    }

    static boolean isOfTheBroker(String name) {
        return BROKERS.contains(name) || name.startsWith("x-first-death-") || name.startsWith("x-last-death-");
    }

    /** Marks the {@code CC} header of a delivery. One that a user makes is refused instead, since it is meant to route. */
    public static List<?> routed(List<?> keys) {
        return new RoutedKeys(keys);
    }

    private static final class RoutedKeys extends AbstractList<@Nullable Object> {
        private final List<?> keys;

        RoutedKeys(List<?> keys) {
            this.keys = keys;
        }

        @Override
        public @Nullable Object get(int index) {
            return keys.get(index);
        }

        @Override
        public int size() {
            return keys.size();
        }
    }
}
