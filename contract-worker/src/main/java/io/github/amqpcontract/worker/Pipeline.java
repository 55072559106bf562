package io.github.amqpcontract.worker;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.client.rpc.Replies;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One source's middleware and handler. Whatever they do, running them gives a {@link Verdict}.
 *
 * @param replies whether the source is an RPC's
 */
record Pipeline(
        Source<?> source,
        List<Middleware<Object>> middleware,
        Last last,
        boolean replies,
        List<Class<? extends Throwable>> retryOn,
        @Nullable Function<Object, @Nullable Object> orderedBy,
        @Nullable Duration timeout) {
    private static final int DEEPEST_CAUSE = 16;

    /** The handler. An RPC's leaves its answer in {@code reply}. */
    interface Last {
        Result<Void, HandlerError> run(Delivery<Object> delivery, Limits limits, AtomicReference<Encoded> reply)
                throws Throwable;
    }

    /** How an attempt ended: with an error, or else in success, which for an RPC has a reply. */
    record Verdict(@Nullable HandlerError error, @Nullable Encoded reply) {
        static final Verdict DONE = new Verdict(null, null);

        static Verdict failed(HandlerError.Kind kind, String reason, @Nullable Throwable cause) {
            return new Verdict(new HandlerError(kind, reason, cause), null);
        }
    }

    Result<Object, HandlerError> decode(Encoded message, Limits limits) {
        if (replies && !Answering.hasReplyAddress(message)) {
            return Result.err(
                    new HandlerError(HandlerError.Kind.INVALID, "the request has no reply address (reply-to)", null));
        }
        return source.schema()
                .decode(message, limits)
                .match(
                        Result::ok,
                        invalid -> Result.err(new HandlerError(HandlerError.Kind.INVALID, invalid.toString(), null)),
                        cause -> Result.err(
                                new HandlerError(HandlerError.Kind.DEFECT, HandlerError.describe(cause), cause)));
    }

    Verdict run(Delivery<Object> delivery, Limits limits) {
        AtomicReference<Encoded> reply = new AtomicReference<>();
        Result<Void, HandlerError> result = from(0, delivery, limits, reply);
        if (result instanceof Result.Defect<Void, HandlerError> broken) {
            return Verdict.failed(
                    isRetryable(broken.cause()) ? HandlerError.Kind.RETRYABLE : HandlerError.Kind.DEFECT,
                    HandlerError.describe(broken.cause()),
                    broken.cause());
        }
        if (result instanceof Result.Err<Void, HandlerError> failed) {
            return new Verdict(failed.error(), null);
        }
        if (!replies) {
            return Verdict.DONE;
        }
        return new Verdict(
                null,
                reply.get() != null
                        ? reply.get()
                        : Replies.serverFailure("a middleware ended the request with no reply"));
    }

    private Result<Void, HandlerError> from(
            int index, Delivery<Object> delivery, Limits limits, AtomicReference<Encoded> reply) {
        try {
            Result<Void, HandlerError> result = index == middleware.size()
                    ? last.run(delivery, limits, reply)
                    : middleware
                            .get(index)
                            .handle(
                                    delivery,
                                    next -> revalidated(delivery, next)
                                            .flatMap(valid -> from(index + 1, valid, limits, reply)));
            if (result == null
                    || (result instanceof Result.Err<?, ?> failed && !(failed.error() instanceof HandlerError))) {
                return Result.defect(new IllegalStateException(
                        "the handler or a middleware returned null, or an Err with no HandlerError"));
            }
            return result;
        } catch (Throwable thrown) {
            return Result.defect(thrown);
        }
    }

    @SuppressWarnings("ReferenceEquality") // only the very payload that was validated may skip the check
    private Result<Delivery<Object>, HandlerError> revalidated(Delivery<Object> before, Delivery<Object> after) {
        if (after == null || after.payload() == before.payload()) {
            return after == null
                    ? Result.defect(new IllegalStateException("a middleware passed null on"))
                    : Result.ok(after);
        }
        return source.schema()
                .validate(after.payload())
                .map(valid -> after)
                .mapErr(invalid -> new HandlerError(
                        HandlerError.Kind.INVALID, "a middleware's payload is invalid: " + invalid, null));
    }

    private boolean isRetryable(@Nullable Throwable thrown) {
        return !retryOn.isEmpty()
                && Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                        .limit(DEEPEST_CAUSE)
                        .anyMatch(cause -> retryOn.stream().anyMatch(type -> type.isInstance(cause)));
    }
}
