package io.github.amqpcontract.micrometer.tags;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.CallFailure;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Settlement;
import java.util.Locale;

/** One word for how an operation ended. None comes from a message or an exception. */
public final class OutcomeNames {
    public static final String NO_FAILURE = "none";

    private OutcomeNames() {}

    public static String ofPublish(Result<Confirmed, ValidationError> result) {
        return result.match(confirmed -> "confirmed", invalid -> "invalid", OutcomeNames::ofDefect);
    }

    public static String ofCall(Result<Object, CallError<Object>> result) {
        return result.match(reply -> "replied", OutcomeNames::ofCallError, OutcomeNames::ofDefect);
    }

    /** A declared error is an answer, and no failure of the call. */
    public static boolean isAnswer(Result<Object, CallError<Object>> result) {
        return result.match(reply -> true, error -> error instanceof CallError.Declared<Object>, defect -> false);
    }

    public static String ofHandler(Result<Void, HandlerError> result) {
        return result.match(done -> "ok", error -> error.isRetryable() ? "retry" : "reject", defect -> "defect");
    }

    public static String ofSettlement(Settlement.Action action) {
        return action.name().toLowerCase(Locale.ROOT);
    }

    private static String ofCallError(CallError<Object> error) {
        if (error instanceof CallError.Declared<Object>) {
            return "declared_error";
        }
        if (error instanceof CallError.Invalid<Object>) {
            return "invalid";
        }
        return error instanceof CallError.Timeout<Object> ? "timeout" : "closed";
    }

    private static String ofDefect(Throwable cause) {
        if (cause instanceof PublishFailure failure) {
            return failure.reason().name().toLowerCase(Locale.ROOT);
        }
        return cause instanceof CallFailure ? "server_failure" : "defect";
    }
}
