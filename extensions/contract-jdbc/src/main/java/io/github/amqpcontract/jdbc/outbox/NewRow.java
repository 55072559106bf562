package io.github.amqpcontract.jdbc.outbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A valid message that is about to be written.
 *
 * @param key its ordering key, as stored
 * @param schedule null if it is due now
 */
public record NewRow(
        MessageRow message, String key, @Nullable Schedule schedule) {
    /** When a message is due, and its route's key as declared, by which it can be cancelled. */
    public record Schedule(Instant due, String routeKey) {}
}
