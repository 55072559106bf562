package io.github.amqpcontract.client;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.rpc.PendingCalls;
import io.github.amqpcontract.client.rpc.Replies;
import io.github.amqpcontract.sensitive.FailureMask;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.SpringAmqp;
import io.vavr.control.Either;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * A call's way: interceptors, encoding, the wait for its reply, and that reply as a {@code Result}.
 *
 * @param callbacks completes the futures that users get
 * @param awaited completes those of blocking calls
 */
record CallPipeline(
        Topology topology,
        PendingCalls calls,
        PublishDefaults defaults,
        InterceptorChain<Object, CallError<Object>> interceptors,
        Executor callbacks,
        Executor awaited) {

    <R, E> CompletableFuture<Result<R, CallError<E>>> start(Rpc<?, R, E> rpc, Sending request, Duration timeout) {
        Deadline deadline = Deadline.in(timeout);
        return interceptors
                .start(
                        request,
                        last -> send(rpc, last, timeout, deadline, callbacks),
                        deadline,
                        late -> Result.err(new CallError.Timeout<>(timeout)),
                        callbacks)
                .thenApply(result -> typed(rpc, result));
    }

    <R, E> Result<R, CallError<E>> call(Rpc<?, R, E> rpc, Sending request, Duration timeout) {
        Deadline deadline = Deadline.in(timeout);
        if (interceptors.isEmpty()) {
            return typed(rpc, callDirectly(rpc, request, timeout, deadline));
        }
        var started = interceptors.startAwaited(request, last -> send(rpc, last, timeout, deadline, awaited), deadline);
        Result<Object, CallError<Object>> result = interceptors.await(started, request, deadline);
        return result == null ? Result.err(new CallError.Timeout<>(timeout)) : typed(rpc, result);
    }

    /** With no interceptor, no code of the user's waits on a future. So the caller is its own timer, and decodes the reply. */
    private Result<Object, CallError<Object>> callDirectly(
            Rpc<?, ?, ?> rpc, Sending request, Duration timeout, Deadline deadline) {
        return request.encode(defaults)
                .<CallError<Object>>mapErr(CallError.Invalid::new)
                .flatMap(valid -> read(rpc, request, timeout, calls.await(valid, deadline)));
    }

    private CompletableFuture<Result<Object, CallError<Object>>> send(
            Rpc<?, ?, ?> rpc, Sending request, Duration timeout, Deadline deadline, Executor completeOn) {
        CompletableFuture<Result<Object, CallError<Object>>> future = new CompletableFuture<>();
        Result<Encoded, CallError<Object>> encoding = request.encode(defaults).mapErr(CallError.Invalid::new);
        if (encoding instanceof Result.Ok<Encoded, CallError<Object>> valid) {
            calls.start(
                    valid.value(),
                    deadline,
                    answer -> completeOn.execute(() -> future.complete(read(rpc, request, timeout, answer))));
        } else {
            future.complete(encoding.map(Function.identity()));
        }
        return future;
    }

    private Result<Object, CallError<Object>> read(
            Rpc<?, ?, ?> rpc, Sending request, Duration timeout, Either<PublishOutcome, Encoded> answer) {
        if (answer.isRight()) {
            return Result.<Encoded, CallError<Object>>ok(answer.get()).flatMap(reply -> decode(rpc, reply));
        }
        return switch (answer.getLeft().kind()) {
            case TIMEOUT -> Result.err(new CallError.Timeout<>(timeout));
            case CLOSED -> Result.err(new CallError.Cancelled<>());
            default -> Result.defect(new PublishFailure(request.messageId(), answer.getLeft()));
        };
    }

    private Result<Object, CallError<Object>> decode(Rpc<?, ?, ?> rpc, Encoded reply) {
        if (SpringAmqp.isReturnedException(reply)) {
            return failure(rpc, "the server failed: its Spring AMQP listener answered with an exception");
        }
        String code = Replies.errorCode(reply).orElse(null);
        if (code == null) {
            return decode(rpc, "reply", rpc.reply(), reply);
        }
        Schema<?> schema = rpc.errors().get(code);
        Replies.ErrorReply error;
        try {
            error = Replies.readError(reply, schema);
        } catch (IOException malformed) {
            return failure(rpc, "the server's error " + code + " is not JSON");
        }
        if (schema == null) {
            String what = code.equals(Names.SERVER_FAILURE) ? "failed" : "sent the undeclared error " + code;
            return failure(rpc, "the server " + what + ": " + error.message());
        }
        return decode(rpc, "error " + code, schema, error.data())
                .flatMap(declared -> Result.err(new CallError.Declared<>(declared)));
    }

    private Result<Object, CallError<Object>> decode(Rpc<?, ?, ?> rpc, String what, Schema<?> schema, Encoded content) {
        Result<?, String> decoded = topology.readerOf(schema)
                .decode(content, defaults.limits())
                .mapErr(invalid -> FailureMask.of(
                                schema, List.of(content), defaults.limits().maxBodyBytes())
                        .apply(invalid.toString()));
        return trusted(rpc, what, decoded);
    }

    /** An interceptor may have put anything in the result. */
    @SuppressWarnings("unchecked") // checked against the RPC's schemas here, unless they decoded it themselves
    private <R, E> Result<R, CallError<E>> typed(Rpc<?, R, E> rpc, Result<Object, CallError<Object>> result) {
        Result<Object, CallError<Object>> checked = result;
        if (!interceptors.isEmpty()) {
            checked = result.flatMap(reply -> trusted(rpc, "reply", rpc.reply().validate(reply)));
            if (result instanceof Result.Err<Object, CallError<Object>> failed
                    && failed.error() instanceof CallError.Declared<Object> declared
                    && rpc.errors().values().stream()
                            .noneMatch(
                                    schema -> schema.validate(declared.error()).isOk())) {
                checked = failure(rpc, "an interceptor returned an error that is invalid or not declared");
            }
        }
        return (Result<R, CallError<E>>) (Result<?, ?>) checked;
    }

    private static Result<Object, CallError<Object>> trusted(Rpc<?, ?, ?> rpc, String what, Result<?, ?> value) {
        return value.match(
                Result::ok, invalid -> failure(rpc, "the " + what + " is invalid: " + invalid), Result::defect);
    }

    private static Result<Object, CallError<Object>> failure(Rpc<?, ?, ?> rpc, String what) {
        return Result.defect(new CallFailure(rpc + ": " + what));
    }
}
