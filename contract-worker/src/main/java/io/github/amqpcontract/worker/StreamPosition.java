package io.github.amqpcontract.worker;

import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.worker.stream.StreamProbe;
import java.time.Instant;
import java.util.Date;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place in a stream. Immutable. */
public final class StreamPosition {
    private static final StreamPosition FIRST = new StreamPosition("first");
    private static final StreamPosition NEXT = new StreamPosition(StreamProbe.NEXT);

    private final @Nullable Object place;

    private StreamPosition(@Nullable Object place) {
        this.place = place;
    }

    /** The oldest message that the stream still has. */
    public static StreamPosition first() {
        return FIRST;
    }

    /** The next message to be published, which is the stream's present end. */
    public static StreamPosition next() {
        return NEXT;
    }

    /** The message with this offset, or the oldest if retention has removed that. Offsets count from 0. */
    public static StreamPosition offset(long offset) {
        return new StreamPosition(offset < 0 ? null : offset);
    }

    /** The first message that the broker stored at or after this time, rounded down to a whole second. */
    public static StreamPosition time(Instant time) {
        boolean valid = time != null && time.getEpochSecond() >= 0 && time.getEpochSecond() < 1L << 40;
        return new StreamPosition(valid ? time : null);
    }

    void check(String option, OptionProblems problems) {
        problems.require(
                place != null, option, "is a negative offset, or a time that is null or out of range. Correct it.");
    }

    /** The value of {@code x-stream-offset}. */
    Object argument() {
        return place instanceof Instant time ? Date.from(time) : Objects.requireNonNull(place);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StreamPosition that && Objects.equals(place, that.place);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(place);
    }

    @Override
    public String toString() {
        return String.valueOf(place);
    }
}
