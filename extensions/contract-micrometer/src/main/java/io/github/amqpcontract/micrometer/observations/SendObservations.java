package io.github.amqpcontract.micrometer.observations;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.Sending;
import io.github.amqpcontract.micrometer.tags.PartNames;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
import io.github.amqpcontract.worker.telemetry.TraceHeaders;
import io.micrometer.observation.Observation;
import io.micrometer.observation.transport.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Observes a client's publishes, each until its confirm, and its calls, each until its reply. */
public final class SendObservations {
    private final ObservationStarter starter;
    private final PartNames names;

    public SendObservations(ObservationStarter starter, PartNames names) {
        this.starter = starter;
        this.names = names;
    }

    public CompletableFuture<Result<Confirmed, ValidationError>> publish(
            Sending message, Function<Sending, CompletableFuture<Result<Confirmed, ValidationError>>> next) {
        Map<String, String> headers = new HashMap<>();
        StartedObservation started = start("publish", "route", message, headers);
        return started.around(() -> next.apply(stamped(message, headers)))
                .whenComplete((result, unused) -> started.stop(OperationOutcome.ofPublish(result)));
    }

    public CompletableFuture<Result<Object, CallError<Object>>> call(
            Sending request, Function<Sending, CompletableFuture<Result<Object, CallError<Object>>>> next) {
        Map<String, String> headers = new HashMap<>();
        StartedObservation started = start("call", "rpc", request, headers);
        return started.around(() -> next.apply(stamped(request, headers)))
                .whenComplete((result, unused) -> started.stop(OperationOutcome.ofCall(result)));
    }

    /** The Observation API gives headers only for a span of its own, so this records one that ends at once. */
    public Map<String, String> outboxHeaders() {
        Map<String, String> headers = new HashMap<>();
        starter.start("outbox", "add to outbox", HeaderCarrier.writeTo(headers, Kind.PRODUCER), observation -> {})
                .stop();
        return headers;
    }

    /** A message that is in a trace already, as one from an outbox is, keeps its headers, and its span joins that trace. */
    private StartedObservation start(String operation, String key, Sending message, Map<String, String> headers) {
        String name = names.of(message);
        Observation.Context context = HeaderCarrier.hasTrace(message.headers())
                ? HeaderCarrier.readFrom(message.headers(), Kind.PRODUCER)
                : HeaderCarrier.writeTo(headers, Kind.PRODUCER);
        return starter.start(
                operation,
                operation + " " + name,
                context,
                observation -> observation
                        .lowCardinalityKeyValue(key, name)
                        .highCardinalityKeyValue("messaging.message.id", message.messageId()));
    }

    /** A header that the message has is the user's. */
    private static Sending stamped(Sending message, Map<String, String> headers) {
        Sending stamped = message;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            if (!message.headers().containsKey(header.getKey())) {
                stamped = TraceHeaders.stamped(stamped, header.getKey(), header.getValue());
            }
        }
        return stamped;
    }
}
