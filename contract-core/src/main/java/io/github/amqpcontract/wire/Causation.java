package io.github.amqpcontract.wire;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Encoded;
import org.jspecify.annotations.Nullable;

/** Knows which message a thread is handling, so that what the handler publishes can name it as its cause. */
public final class Causation {
    /** The id of the message whose handler runs on this thread. Code that moves a handler to another thread carries it over. */
    public static final ThreadLocal<@Nullable String> HANDLED = new ThreadLocal<>();

    private Causation() {}

    /** Sets the id, and gives the one before it, which the caller puts back when the handler has returned. */
    @CanIgnoreReturnValue
    public static @Nullable String swap(@Nullable String id) {
        String before = HANDLED.get();
        HANDLED.set(id);
        return before;
    }

    /** The message, naming this cause. The handled message itself and a replayed or kept letter keep the cause they have. */
    public static Encoded stamped(Encoded message, @Nullable String cause) {
        if (cause == null
                || message.headers().containsKey(Names.PASS)
                || message.headers().containsKey(Names.ORIGINAL_KEY)
                || (message.headers().containsKey(Names.CAUSED_BY)
                        && cause.equals(message.messageId().orElse(null)))) {
            return message;
        }
        return message.toBuilder().header(Names.CAUSED_BY, cause).build();
    }
}
