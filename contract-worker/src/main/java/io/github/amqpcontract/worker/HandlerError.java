package io.github.amqpcontract.worker;

import io.github.amqpcontract.wire.Text;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a handler did not finish a message. Made by {@link Handler#retry} and {@link Handler#reject}. Immutable. */
public final class HandlerError {
    /** Dead letters store each {@code label}, so none may change. */
    enum Kind {
        POSTPONED("postponed"),
        RETRYABLE("exhausted"),
        REJECTED("rejected"),
        DEFECT("defect"),
        INVALID("invalid"),
        UNMATCHED("unmatched");

        final String label;

        Kind(String label) {
            this.label = label;
        }
    }

    private final Kind kind;
    private final String reason;
    private final @Nullable Throwable cause;

    HandlerError(Kind kind, @Nullable String reason, @Nullable Throwable cause) {
        this.kind = kind;
        this.reason = reason == null || reason.isBlank() ? "no reason was given" : reason;
        this.cause = cause;
    }

    /** An object's own words, even if its {@code toString} is broken. */
    static String describe(@Nullable Object thing) {
        try {
            return String.valueOf(thing);
        } catch (Throwable broken) {
            return Objects.requireNonNull(thing).getClass().getName();
        }
    }

    Kind kind() {
        return kind;
    }

    /** Its first 1,024 bytes travel in {@code x-last-error}. */
    public String reason() {
        return reason;
    }

    public Optional<Throwable> cause() {
        return Optional.ofNullable(cause);
    }

    /** Whether another attempt might succeed. */
    public boolean isRetryable() {
        return kind == Kind.RETRYABLE || kind == Kind.POSTPONED;
    }

    @Override
    public String toString() {
        return (isRetryable() ? "retry: " : "reject: ") + Text.printable(reason);
    }
}
