package io.github.amqpcontract;

import java.util.Objects;

/**
 * Names a value that middleware or an interceptor passes down its chain. Two keys are the same only if they are the
 * same object, so keep each in a constant.
 *
 * @param <V> the value
 */
@SuppressWarnings("UnusedTypeParameter") // it types what is stored under the key
public final class Key<V> {
    private final String name;

    private Key(String name) {
        this.name = name;
    }

    /** A new key. The name is for people. */
    public static <V> Key<V> named(String name) {
        return new Key<>(Objects.toString(name, ""));
    }

    @Override
    public String toString() {
        return name;
    }
}
