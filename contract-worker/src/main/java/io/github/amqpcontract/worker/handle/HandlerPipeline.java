package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.rpc.Replies;
import io.github.amqpcontract.sensitive.FailureMask;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.async.AsyncMiddleware;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One source's decoding, middleware and handler. None of its methods throws over what those do.
 *
 * @param schema decodes its messages, as {@code Topology.schemaOf} gives it
 * @param replies whether the source is an RPC's
 */
public record HandlerPipeline(
        Source<?> source,
        Schema<?> schema,
        List<Middleware<Object>> middleware,
        LastStep last,
        boolean replies,
        List<Class<? extends Throwable>> retryOn,
        @Nullable Function<Object, @Nullable Object> orderedBy,
        @Nullable Duration timeout,
        WorkerValues values) {

    /** The handler. An RPC's leaves its answer in {@code reply}. */
    public interface LastStep {
        Result<Void, HandlerError> run(Delivery<Object> delivery, Limits limits, AtomicReference<Encoded> reply)
                throws Throwable;

        /** The same step with no thread held, or null if the handler has no such form. */
        default AsyncAttempt.@Nullable Step async() {
            return null;
        }
    }

    /** Whether its attempts are {@link AsyncAttempt}s. One blocking middleware needs a thread until the handler has ended. */
    public boolean holdsNoThread() {
        return last.async() != null && middleware.stream().allMatch(AsyncMiddleware.class::isInstance);
    }

    public DecodedMessage decode(Encoded message, Limits limits) {
        return MaskedOutcomes.of(read(message, limits), message, limits.maxBodyBytes());
    }

    private DecodedMessage read(Encoded message, Limits limits) {
        try {
            Result<?, ValidationError> decoded = schema.decode(message, limits);
            if (decoded instanceof Result.Err<?, ValidationError> invalid) {
                return refuse(FailureKind.INVALID, invalid.error().toString(), null);
            }
            return decoded instanceof Result.Defect<?, ValidationError> broken
                    ? refuseAfter("", broken.cause())
                    : new DecodedMessage.Valid(this, namingCasePaths(message), decoded.getOrThrow(), null);
        } catch (Throwable thrown) {
            return refuseAfter("", thrown);
        }
    }

    /** Spans know only the delivery and its source's own schema, so the message names what only a case of that marks. */
    private Encoded namingCasePaths(Encoded message) {
        SensitivePaths paths = SensitivePaths.of(schema);
        return paths.toString().equals(SensitivePaths.of(source.schema()).toString()) ? message : paths.stamp(message);
    }

    /** The same message with its key, if this source has {@code orderedBy}. */
    public DecodedMessage withKey(DecodedMessage.Valid message) {
        try {
            return orderedBy == null
                    ? message
                    : new DecodedMessage.Valid(
                            this, message.raw(), message.payload(), OrderKey.of(orderedBy.apply(message.payload())));
        } catch (Throwable thrown) {
            return MaskedOutcomes.of(refuseAfter("orderedBy threw ", thrown), message.raw(), FailureMask.ANY_SIZE);
        }
    }

    /** Our own shortage is never the message's fault. */
    private DecodedMessage refuseAfter(String step, Throwable thrown) {
        return Thrown.isOutOfMemory(thrown)
                ? refuse(FailureKind.POSTPONED, "there was no memory to decode one: " + Thrown.describe(thrown), thrown)
                : refuse(FailureKind.DEFECT, step + Thrown.describe(thrown), thrown);
    }

    private DecodedMessage refuse(FailureKind kind, String reason, @Nullable Throwable cause) {
        return new DecodedMessage.Refused(
                this, new AttemptOutcome.Failure(kind, values.error(kind, reason, cause), false));
    }

    public AttemptOutcome run(Delivery<Object> delivery, Limits limits) {
        AtomicReference<Encoded> reply = new AtomicReference<>();
        return outcomeOf(delivery, through(middleware, 0, delivery, passed -> last.run(passed, limits, reply)), reply);
    }

    AttemptOutcome outcomeOf(
            Delivery<Object> delivery, Result<Void, HandlerError> result, AtomicReference<Encoded> reply) {
        AttemptOutcome outcome = outcomeOf(delivery, result);
        if (outcome.failure() != null) {
            return MaskedOutcomes.of(this, List.of(delivery), List.of(outcome)).get(0);
        }
        if (!replies) {
            return outcome;
        }
        return new AttemptOutcome(
                null,
                reply.get() != null
                        ? reply.get()
                        : Replies.serverFailure("a middleware ended the request with no reply"),
                outcome.repeat());
    }

    AttemptOutcome outcomeOf(Delivery<Object> delivery, Result<Void, HandlerError> result) {
        if (result instanceof Result.Defect<Void, HandlerError> broken) {
            return afterThrow(broken.cause());
        }
        if (result instanceof Result.Err<Void, HandlerError> failed) {
            HandlerError error = failed.error();
            return new AttemptOutcome(
                    new AttemptOutcome.Failure(
                            values.kindOf(error), error, false, error.delay().orElse(null)),
                    null);
        }
        return delivery.isMarkedRepeat() ? AttemptOutcome.REPEAT : AttemptOutcome.HANDLED;
    }

    static Result<Void, HandlerError> checked(@Nullable Result<Void, HandlerError> result) {
        return result == null
                        || (result instanceof Result.Err<?, ?> failed && !(failed.error() instanceof HandlerError))
                ? Result.defect(new IllegalStateException(
                        "the handler or a middleware returned null, or an Err with no HandlerError"))
                : result;
    }

    private AttemptOutcome afterThrow(Throwable thrown) {
        FailureKind kind = FailureKind.DEFECT;
        boolean outOfMemory = false;
        try {
            outOfMemory = Thrown.isOutOfMemory(thrown);
            if (Thrown.chain(thrown).anyMatch(cause -> retryOn.stream().anyMatch(type -> type.isInstance(cause)))) {
                kind = FailureKind.RETRYABLE;
            }
        } catch (RuntimeException brokenGetCause) {
            // It stays a defect.
        }
        return new AttemptOutcome(
                new AttemptOutcome.Failure(kind, values.error(kind, Thrown.describe(thrown), thrown), outOfMemory),
                null);
    }

    /** Runs the middleware from this index on, with the handler at its end. Each frame here is paid for each delivery of a batch. */
    @SuppressWarnings("ReferenceEquality") // only the very payload that was validated may skip the check
    Result<Void, HandlerError> through(
            List<Middleware<Object>> chain, int index, Delivery<Object> delivery, Handler<Object> end) {
        try {
            if (index == chain.size()) {
                return checked(end.handle(delivery));
            }
            return checked(chain.get(index)
                    .handle(
                            delivery,
                            next -> next != null && next.payload() == delivery.payload()
                                    ? through(chain, index + 1, next, end)
                                    : revalidated(next).flatMap(valid -> through(chain, index + 1, valid, end))));
        } catch (Throwable thrown) {
            return Result.defect(thrown);
        }
    }

    Result<Delivery<Object>, HandlerError> revalidated(@Nullable Delivery<Object> changed) {
        if (changed == null) {
            return Result.defect(new IllegalStateException("a middleware passed null on"));
        }
        return source.schema()
                .validate(changed.payload())
                .map(valid -> changed)
                .mapErr(invalid ->
                        values.error(FailureKind.INVALID, "a middleware's payload is invalid: " + invalid, null));
    }
}
