package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonDeserializer;
import io.github.amqpcontract.codec.json.IncomingMessage;
import io.github.amqpcontract.codec.model.JacksonMappings;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A body that is parsed, while its objects are not built yet. Each field and element has a slot of 64 bits. That holds
 * a primitive, or else what {@link ValueBinding#parse} gave and the slot that is to be built next. For one thread.
 */
final class ParsedBody {
    /** The places of two values that every body has. */
    static final int NULL = 0;

    static final int EMPTY_OPTIONAL = 1;

    /** The end of a chain. Slot 0 belongs to the outermost value, so no other leads to it. */
    static final int END = 0;

    /** A larger body goes to the general path, which needs no memory beside the payload's own. */
    private static final int MAX_SLOTS = 1 << 17;

    private static final int MAX_KEPT_SLOTS = 1 << 14;
    private static final int FIRST_SLOTS = 64;

    /** Null while it is in use, since a constructor may decode another message. */
    private static final ThreadLocal<long @Nullable []> KEPT = new ThreadLocal<>();

    private final JacksonMappings.Contexts contexts;
    private final IncomingMessage message;
    private long[] slots;
    private int slotCount;
    private @Nullable Object[] values = new Object[8];
    private int valueCount;

    /** The slot before those of the record whose constructor is being called. */
    private int arguments;

    ParsedBody(JacksonMappings.Contexts contexts, IncomingMessage message) {
        this.contexts = contexts;
        this.message = message;
        long[] kept = KEPT.get();
        KEPT.set(null);
        slots = kept == null ? new long[FIRST_SLOTS] : kept;
    }

    /** Keeps the slots for this thread's next body. */
    void release() {
        if (slots.length <= MAX_KEPT_SLOTS) {
            KEPT.set(slots);
        }
    }

    IncomingMessage message() {
        return message;
    }

    /** Has one of the general path's readers read a scalar's JSON. */
    Object readWith(JsonDeserializer<?> reader, String scalar) throws IOException {
        try (JsonParser json = contexts.mapper().createParser(scalar)) {
            json.nextToken();
            Object value = reader.deserialize(json, contexts.reading(json));
            if (value == null) {
                throw new UnusualValueException();
            }
            return value;
        }
    }

    /** The first of this many new slots. They hold whatever an earlier body left in them. */
    int reserve(int count) throws UnusualValueException {
        int first = slotCount;
        slotCount += count;
        if (slotCount > slots.length) {
            UnusualValueException.unless(slotCount <= MAX_SLOTS);
            slots = Arrays.copyOf(slots, Integer.highestOneBit(slotCount - 1) * 2);
        }
        return first;
    }

    void set(int slot, long bits) {
        slots[slot] = bits;
    }

    int get(int slot) {
        return (int) slots[slot];
    }

    /** Says which slot is built after this one. Setting a slot to what was parsed makes it the end of its chain. */
    void link(int slot, int next) {
        slots[slot] |= (long) next << Integer.SIZE;
    }

    int next(int slot) {
        return (int) (slots[slot] >>> Integer.SIZE);
    }

    /** Keeps a finished value, and gives its place. */
    int add(@Nullable Object value) {
        if (valueCount == values.length) {
            values = Arrays.copyOf(values, valueCount * 2);
        }
        values[valueCount] = value;
        return EMPTY_OPTIONAL + ++valueCount;
    }

    @Nullable
    Object value(int place) {
        return place > EMPTY_OPTIONAL ? values[place - EMPTY_OPTIONAL - 1] : place == NULL ? null : Optional.empty();
    }

    void takeArgumentsAfter(int slot) {
        arguments = slot;
    }

    long longArgument(int offset) {
        return slots[arguments + offset];
    }

    double doubleArgument(int offset) {
        return Double.longBitsToDouble(longArgument(offset));
    }

    @Nullable
    Object objectArgument(int offset) {
        return value(get(arguments + offset));
    }
}
