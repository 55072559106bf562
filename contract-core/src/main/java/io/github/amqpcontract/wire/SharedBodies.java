package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Passes a message's body on without the copy that the public API makes. */
public final class SharedBodies {
    /** Implemented by {@code Encoded}, which installs it before the first message or builder exists. */
    public interface Access {
        byte[] body(Encoded message);

        Encoded.Builder body(Encoded.Builder message, byte[] body);
    }

    private static final AtomicReference<Access> ACCESS = new AtomicReference<>();

    private SharedBodies() {}

    public static void install(Access access) {
        ACCESS.compareAndSet(null, access);
    }

    /** The body itself. It must not be changed, or given to the user's code. */
    public static byte[] of(Encoded message) {
        return Objects.requireNonNull(ACCESS.get()).body(message);
    }

    /** Sets a body that nothing will change. */
    public static Encoded.Builder set(Encoded.Builder message, byte[] body) {
        return Objects.requireNonNull(ACCESS.get()).body(message, body);
    }
}
