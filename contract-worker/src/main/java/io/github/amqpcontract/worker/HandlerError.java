package io.github.amqpcontract.worker;

import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a handler did not finish a message. Made by {@link Handler#retry} and {@link Handler#reject}. Immutable. */
public final class HandlerError {
    private final FailureKind kind;
    private final String reason;
    private final @Nullable Throwable cause;

    private final @Nullable Duration delay;

    HandlerError(FailureKind kind, @Nullable String reason, @Nullable Throwable cause) {
        this(kind, reason, cause, null);
    }

    HandlerError(FailureKind kind, @Nullable String reason, @Nullable Throwable cause, @Nullable Duration delay) {
        this.delay = delay;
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

    /** The delay that {@link Handler#retryAfter} named. */
    public Optional<Duration> delay() {
        return Optional.ofNullable(delay);
    }

    /** Whether another attempt might succeed. */
    public boolean isRetryable() {
        return kind == FailureKind.RETRYABLE || kind == FailureKind.POSTPONED;
    }

    /** Whether it came from {@link Handler#postpone}, and so uses no attempt. */
    public boolean isPostponement() {
        return kind == FailureKind.POSTPONED;
    }

    @Override
    public String toString() {
        return (isRetryable() ? "retry: " : "reject: ") + Text.printable(reason);
    }
}
