package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.worker.HandlerError;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import org.jspecify.annotations.Nullable;

/**
 * A failed operation, as spans and metrics show it.
 *
 * @param type a constant or a class's name, and so fit for a metric
 */
record OperationFailure(
        String type, String description, @Nullable Throwable cause) {
    private static final int LONGEST_DESCRIPTION = 1_024;

    static OperationFailure of(ValidationError invalid) {
        return new OperationFailure("INVALID", invalid.toString(), null);
    }

    static OperationFailure of(HandlerError error) {
        return new OperationFailure(
                error.isRetryable() ? "RETRY" : "REJECT",
                error.reason(),
                error.cause().orElse(null));
    }

    static OperationFailure of(@Nullable Throwable defect) {
        if (defect instanceof PublishFailure failure) {
            return new OperationFailure(failure.reason().name(), String.valueOf(failure.getMessage()), failure);
        }
        return new OperationFailure(
                defect == null ? "_OTHER" : defect.getClass().getName(), "", defect);
    }

    void mark(Span span) {
        span.setAttribute(SemanticConventions.ERROR_TYPE, type);
        span.setStatus(StatusCode.ERROR, description.substring(0, Math.min(description.length(), LONGEST_DESCRIPTION)));
        if (cause != null) {
            span.recordException(cause);
        }
    }

    Attributes addedTo(Attributes attributes) {
        return attributes.toBuilder().put(SemanticConventions.ERROR_TYPE, type).build();
    }
}
