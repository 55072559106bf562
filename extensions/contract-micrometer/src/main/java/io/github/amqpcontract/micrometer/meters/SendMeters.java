package io.github.amqpcontract.micrometer.meters;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.Sending;
import io.github.amqpcontract.micrometer.tags.PartNames;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
import io.micrometer.core.instrument.Counter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Counts a client's publishes and calls, and times those that were confirmed or answered. */
public final class SendMeters {
    private final BoundRegistries registries;
    private final PartNames names;

    public SendMeters(BoundRegistries registries, PartNames names) {
        this.registries = registries;
        this.names = names;
    }

    public CompletableFuture<Result<Confirmed, ValidationError>> publish(
            Sending message, Function<Sending, CompletableFuture<Result<Confirmed, ValidationError>>> next) {
        long started = System.nanoTime();
        String route = names.of(message);
        return next.apply(stamped(message)).whenComplete((result, unused) -> {
            long taken = System.nanoTime() - started;
            registries.record(registry -> {
                if (result.isOk()) {
                    TimerBuckets.forWork("amqp.contract.publish.duration")
                            .description("The time from a publish to its confirm")
                            .tag("route", route)
                            .register(registry)
                            .record(taken, TimeUnit.NANOSECONDS);
                }
                Counter.builder("amqp.contract.publishes")
                        .description("Publishes that have ended")
                        .tags(
                                "route",
                                route,
                                "outcome",
                                OperationOutcome.ofPublish(result).name())
                        .register(registry)
                        .increment();
            });
        });
    }

    public CompletableFuture<Result<Object, CallError<Object>>> call(
            Sending request, Function<Sending, CompletableFuture<Result<Object, CallError<Object>>>> next) {
        long started = System.nanoTime();
        String rpc = names.of(request);
        return next.apply(stamped(request)).whenComplete((result, unused) -> {
            long taken = System.nanoTime() - started;
            OperationOutcome outcome = OperationOutcome.ofCall(result);
            registries.record(registry -> {
                if (outcome.failure() == null) {
                    TimerBuckets.forWork("amqp.contract.call.duration")
                            .description("The time from an RPC call to its reply or declared error")
                            .tag("rpc", rpc)
                            .register(registry)
                            .record(taken, TimeUnit.NANOSECONDS);
                }
                Counter.builder("amqp.contract.calls")
                        .description("RPC calls that have ended")
                        .tags("rpc", rpc, "outcome", outcome.name())
                        .register(registry)
                        .increment();
            });
        });
    }

    private Sending stamped(Sending message) {
        return registries.isEmpty() ? message : MessageAge.stamped(message, System.currentTimeMillis());
    }
}
