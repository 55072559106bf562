package io.github.amqpcontract.jdbc.outbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A valid message that is about to be written.
 *
 * @param key its ordering key, as stored
 * @param schedule null if it was given no delay or time
 */
public record NewRow(
        MessageRow message, String key, @Nullable Schedule schedule) {
    /** When a message is due, whether that has come, and its route's key as declared, by which it can be cancelled. */
    public record Schedule(Instant due, boolean past, String routeKey) {
        /** Rounded up to the millisecond, so that it is never early. */
        long dueMillis() {
            return due.isBefore(Instant.EPOCH) ? 0 : due.toEpochMilli() + 1;
        }
    }
}
