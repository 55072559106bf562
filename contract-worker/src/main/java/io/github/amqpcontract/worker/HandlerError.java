package io.github.amqpcontract.worker;

import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a handler did not finish a message. Made by {@link Handler#retry} and {@link Handler#reject}. Immutable. */
public final class HandlerError {
    private final FailureKind kind;
    private final String reason;
    private final @Nullable Throwable cause;

    HandlerError(FailureKind kind, @Nullable String reason, @Nullable Throwable cause) {
        this.kind = kind;
        this.reason = reason == null || reason.isBlank() ? "no reason was given" : reason;
        this.cause = cause;
    }

    FailureKind kind() {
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
        return kind == FailureKind.RETRYABLE || kind == FailureKind.POSTPONED;
    }

    @Override
    public String toString() {
        return (isRetryable() ? "retry: " : "reject: ") + Text.printable(reason);
    }
}
