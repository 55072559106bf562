package io.github.amqpcontract.worker.handle;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A user's key, hashed once and away from the engine's lock. A mutable key cannot then get lost in the engine's map. */
record OrderKey(@Nullable Object value, int hash) {
    static OrderKey of(@Nullable Object key) {
        Object comparable = key instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : key;
        return new OrderKey(comparable, Objects.hashCode(comparable));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        try {
            return other instanceof OrderKey that && hash == that.hash && Objects.equals(value, that.value);
        } catch (RuntimeException broken) {
            return false;
        }
    }
}
