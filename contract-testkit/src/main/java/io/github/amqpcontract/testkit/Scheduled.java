package io.github.amqpcontract.testkit;

import io.github.amqpcontract.Encoded;
import java.time.Instant;

/**
 * A delayed message that is waiting on the broker. Immutable.
 *
 * @param <T> the payload
 */
public final class Scheduled<T> {
    private final T payload;
    private final Instant due;
    private final Encoded raw;

    Scheduled(T payload, Instant due, Encoded raw) {
        this.payload = payload;
        this.due = due;
        this.raw = raw;
    }

    public T payload() {
        return payload;
    }

    /** When it is to arrive, by its publisher's clock. */
    public Instant due() {
        return due;
    }

    /** Its bytes and properties, as they will arrive. */
    public Encoded raw() {
        return raw;
    }

    @Override
    public String toString() {
        return payload + " at " + due;
    }
}
