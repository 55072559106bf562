package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.rpc.Replies;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.RandomIds;
import io.github.amqpcontract.wire.SpringAmqp;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.RpcHandler;
import io.github.amqpcontract.worker.async.AsyncRpcHandler;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs an RPC's handler, and turns what it returns into a reply. */
public record RpcResponder<Q, R, E>(
        Rpc<Q, R, E> rpc, RpcHandler<Q, R, E> handler, boolean springAmqp, WorkerValues values)
        implements HandlerPipeline.LastStep {
    /** What amqp-client leaves of bytes that are not UTF-8. */
    private static final char REPLACEMENT = '\uFFFD';

    @Override
    @SuppressWarnings("unchecked") // the RPC's own schema decoded the payload
    public Result<Void, HandlerError> run(Delivery<Object> delivery, Limits limits, AtomicReference<Encoded> reply)
            throws Throwable {
        return answer(handler.handle(values.request((Delivery<Q>) delivery)), limits, reply);
    }

    @Override
    @SuppressWarnings("unchecked") // the RPC's own schema decoded the payload
    public AsyncAttempt.@Nullable Step async() {
        return handler instanceof AsyncRpcHandler<Q, R, E> later
                ? (delivery, cancelled, limits, reply) -> later.start(values.request((Delivery<Q>) delivery), cancelled)
                        .thenApply(answer -> answer(answer, limits, reply))
                : null;
    }

    private Result<Void, HandlerError> answer(Result<R, E> answer, Limits limits, AtomicReference<Encoded> reply) {
        Objects.requireNonNull(answer, "the handler returned null");
        if (answer instanceof Result.Defect<R, E> broken) {
            return broken.cause() instanceof RefusedRequest refusal
                    ? Result.err(refusal.error)
                    : Result.defect(broken.cause());
        }
        Result<Encoded, ValidationError> encoded = answer instanceof Result.Err<R, E> declared
                ? encodeError(declared.error(), limits)
                : encodeReply(answer.getOrThrow(), limits);
        return encoded.mapErr(invalid ->
                        values.error(FailureKind.INVALID, "the handler's reply is invalid: " + invalid, null))
                .flatMap(valid -> {
                    reply.set(valid);
                    return Result.ok();
                });
    }

    private Result<Encoded, ValidationError> encodeReply(R reply, Limits limits) {
        return rpc.reply()
                .encode(reply, limits)
                .map(encoded -> springAmqp ? SpringAmqp.withTypeId(encoded, rpc.reply(), reply) : encoded);
    }

    private Result<Encoded, ValidationError> encodeError(E error, Limits limits) {
        for (Map.Entry<String, Schema<? extends E>> declared : rpc.errors().entrySet()) {
            if (declared.getValue().type().isInstance(error)) {
                return encode(declared.getValue(), error, limits)
                        .map(data -> Replies.error(declared.getKey(), declared.getKey(), data));
            }
        }
        return Result.err(ValidationError.of("", "its error is not one that the RPC declares"));
    }

    private static <V> Result<Encoded, ValidationError> encode(Schema<V> schema, Object value, Limits limits) {
        return schema.encode(schema.type().cast(value), limits);
    }

    /** Null if a reply would reach its caller and be recognised. */
    public static @Nullable String whyUnanswerable(Encoded request) {
        String replyTo = request.replyTo().orElse("");
        if (replyTo.isEmpty()) {
            return "the request has no reply address (reply-to)";
        }
        if (replyTo.indexOf(REPLACEMENT) >= 0) {
            return "the request's reply address (reply-to) is not UTF-8, so no reply can reach it. Use text";
        }
        return request.correlationId().orElse("").indexOf(REPLACEMENT) >= 0
                ? "the request's correlation id is not UTF-8, so a reply cannot echo it. Send it as text, such as hex"
                : null;
    }

    /** An exception's text can hold anything, so it stays on the server. A reason that the handler gave is sent. */
    public static Encoded failureReply(AttemptOutcome.Failure failure) {
        HandlerError error = failure.error();
        boolean thrown = failure.kind() == FailureKind.DEFECT
                || error.cause()
                        .map(Thrown::describe)
                        .filter(error.reason()::equals)
                        .isPresent();
        return Replies.serverFailure(thrown ? "its handler threw an exception" : MessageCopy.lastError(error.reason()));
    }

    /** Not mandatory: for direct reply-to, brokers return replies that arrived and keep quiet about those that did not. */
    public static Encoded addressed(Encoded reply, Encoded request, boolean springAmqp) {
        boolean mustFail = springAmqp && Replies.errorCode(reply).isPresent();
        return (mustFail ? SpringAmqp.unconvertible(reply) : reply)
                .toBuilder()
                        .to("", request.replyTo().orElseThrow())
                        .correlationId(request.correlationId().orElse(null))
                        .messageId(RandomIds.next())
                        .mandatory(false)
                        .build();
    }
}
