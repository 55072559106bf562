package io.github.amqpcontract.worker;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.rpc.Replies;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;

/** Runs an RPC's handler, and turns what it returns into a reply. */
record Answering<Q, R, E>(Rpc<Q, R, E> rpc, RpcHandler<Q, R, E> handler) implements Pipeline.Last {
    @Override
    @SuppressWarnings("unchecked") // the RPC's own schema decoded the payload
    public Result<Void, HandlerError> run(Delivery<Object> delivery, Limits limits, AtomicReference<Encoded> reply)
            throws Throwable {
        Result<R, E> answer = Objects.requireNonNull(
                handler.handle(new Request<>((Delivery<Q>) delivery)), "the handler returned null");
        if (answer instanceof Result.Defect<R, E> broken) {
            return broken.cause() instanceof Request.Refusal refusal
                    ? Result.err(refusal.error)
                    : Result.defect(broken.cause());
        }
        Result<Encoded, ValidationError> encoded = answer instanceof Result.Err<R, E> declared
                ? encodeError(declared.error(), limits)
                : rpc.reply().encode(answer.getOrThrow(), limits);
        return encoded.mapErr(invalid ->
                        new HandlerError(HandlerError.Kind.INVALID, "the handler's reply is invalid: " + invalid, null))
                .flatMap(valid -> {
                    reply.set(valid);
                    return Result.ok();
                });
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

    static boolean hasReplyAddress(Encoded request) {
        return request.replyTo().filter(address -> !address.isEmpty()).isPresent();
    }

    /** An exception's text can hold anything, so it stays on the server. A reason that the handler gave is sent. */
    static Encoded failure(HandlerError error) {
        boolean thrown = error.kind() == HandlerError.Kind.DEFECT
                || error.cause()
                        .map(HandlerError::describe)
                        .filter(error.reason()::equals)
                        .isPresent();
        return Replies.serverFailure(thrown ? "its handler threw an exception" : Copies.lastError(error));
    }

    /** Not mandatory: for direct reply-to, brokers return replies that arrived and keep quiet about those that did not. */
    static Encoded addressed(Encoded reply, Encoded request) {
        return reply.toBuilder()
                .to("", request.replyTo().orElseThrow())
                .correlationId(request.correlationId().orElse(null))
                .messageId(UUID.randomUUID().toString())
                .mandatory(false)
                .build();
    }
}
