package io.github.amqpcontract.worker.telemetry;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.CallFailure;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.sensitive.FailureMask;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Settlement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a publish, a call, an attempt or a settlement ended. Dashboards depend on each name, so none may change.
 *
 * @param name one word that comes from no message and no exception, and so is fit for a tag
 * @param failure null unless the operation failed
 * @param sent for a publish or a call, false if the message certainly never left the client
 */
public record OperationOutcome(String name, @Nullable Failure failure, boolean sent) {
    private static final int LONGEST_REASON = 1_024;
    private static final Set<PublishFailure.Reason> BROKERS_ANSWERS =
            Set.of(PublishFailure.Reason.UNROUTABLE, PublishFailure.Reason.NACKED, PublishFailure.Reason.REFUSED);

    private static final OperationOutcome CONFIRMED = succeeded("confirmed");
    private static final OperationOutcome REPLIED = succeeded("replied");
    private static final OperationOutcome DECLARED_ERROR = succeeded("declared_error");
    private static final OperationOutcome OK = succeeded("ok");
    private static final OperationOutcome REPEAT = succeeded("repeat");

    /**
     * Why an operation failed.
     *
     * @param type a constant or a class's name, and so fit for a metric
     * @param defect whether the cause is the failure itself, and not only what a handler gave with its reason
     */
    public record Failure(
            String type, String reason, @Nullable Throwable cause, boolean defect) {
        public Failure {
            reason = reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
        }
    }

    public static OperationOutcome ofPublish(Result<Confirmed, ValidationError> result) {
        return result.match(confirmed -> CONFIRMED, OperationOutcome::ofInvalid, OperationOutcome::ofSendingDefect);
    }

    /** A declared error is an answer, and no failure of the call. */
    public static OperationOutcome ofCall(Result<Object, CallError<Object>> result) {
        return result.match(reply -> REPLIED, OperationOutcome::ofCallError, OperationOutcome::ofSendingDefect);
    }

    public static OperationOutcome ofAttempt(Delivery<?> delivery, Result<Void, HandlerError> result) {
        return ofAttempt(delivery, result, List.of(delivery));
    }

    /** A failure may quote the sensitive values of any delivery that the attempt had in hand. */
    private static OperationOutcome ofAttempt(
            Delivery<?> delivery, Result<Void, HandlerError> result, List<? extends Delivery<?>> inHand) {
        if (result.isOk()) {
            return delivery.isMarkedRepeat() ? REPEAT : OK;
        }
        FailureMask mask = FailureMask.of(
                delivery.source().schema(), inHand.stream().map(Delivery::raw).toList());
        OperationOutcome outcome = result.match(
                done -> OK, error -> ofHandlerError(error, mask), cause -> ofDefect("defect", cause, true));
        Failure own = Objects.requireNonNull(outcome.failure());
        Throwable cause = mask.apply(Optional.ofNullable(own.cause())).orElse(null);
        return new OperationOutcome(outcome.name(), new Failure(own.type(), own.reason(), cause, own.defect()), true);
    }

    /** A batch ends as the first of its deliveries that failed, and is a repeat only if all of them are. */
    public static OperationOutcome ofAttempt(
            List<Delivery<Object>> deliveries, List<Result<Void, HandlerError>> results) {
        for (int i = 0; i < results.size(); i++) {
            if (!results.get(i).isOk()) {
                return ofAttempt(deliveries.get(i), results.get(i), deliveries);
            }
        }
        return deliveries.stream().allMatch(Delivery::isMarkedRepeat) ? REPEAT : OK;
    }

    /** Only a dead letter and a drop count as failed. The failure's type is the dead letter's kind. */
    public static OperationOutcome ofSettlement(Settlement settlement) {
        Failure failure = settlement
                .failureKind()
                .flatMap(kind -> settlement
                        .error()
                        .map(error ->
                                new Failure(kind, error.reason(), error.cause().orElse(null), false)))
                .orElse(null);
        return new OperationOutcome(nameOf(settlement.action()), failure, true);
    }

    public static String nameOf(Settlement.Action action) {
        return action.name().toLowerCase(Locale.ROOT);
    }

    private static OperationOutcome ofHandlerError(HandlerError error, FailureMask mask) {
        String name = error.isPostponement() ? "postponed" : error.isRetryable() ? "retry" : "reject";
        return failed(name, mask.apply(error.reason()), error.cause().orElse(null), true);
    }

    private static OperationOutcome ofCallError(CallError<Object> error) {
        if (error instanceof CallError.Declared<Object>) {
            return DECLARED_ERROR;
        }
        if (error instanceof CallError.Invalid<Object> invalid) {
            return ofInvalid(invalid.error());
        }
        return error instanceof CallError.Timeout<Object> late
                ? failed("timeout", "no reply came in " + late.timeout().toMillis() + " ms", null, true)
                : failed("closed", "the client was closed first", null, true);
    }

    private static OperationOutcome ofInvalid(ValidationError invalid) {
        return failed("invalid", String.valueOf(invalid), null, false);
    }

    private static OperationOutcome ofSendingDefect(Throwable cause) {
        if (cause instanceof PublishFailure failure) {
            String reason = failure.reason().name();
            return new OperationOutcome(
                    reason.toLowerCase(Locale.ROOT),
                    new Failure(reason, String.valueOf(failure.getMessage()), failure, true),
                    failure.maybeDelivered() || BROKERS_ANSWERS.contains(failure.reason()));
        }
        return cause instanceof CallFailure
                ? ofDefect("server_failure", cause, true)
                : ofDefect("defect", cause, false);
    }

    private static OperationOutcome ofDefect(String name, @Nullable Throwable cause, boolean sent) {
        String type = cause == null ? "_OTHER" : cause.getClass().getName();
        return new OperationOutcome(name, new Failure(type, "", cause, true), sent);
    }

    private static OperationOutcome failed(String name, String reason, @Nullable Throwable cause, boolean sent) {
        return new OperationOutcome(name, new Failure(name.toUpperCase(Locale.ROOT), reason, cause, false), sent);
    }

    private static OperationOutcome succeeded(String name) {
        return new OperationOutcome(name, null, true);
    }
}
