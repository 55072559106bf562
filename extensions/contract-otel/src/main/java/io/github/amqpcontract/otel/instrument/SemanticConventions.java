package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of semantic conventions 1.44, and ours beside them. Dashboards depend on each: none may change. */
final class SemanticConventions {
    static final AttributeKey<String> SYSTEM = AttributeKey.stringKey("messaging.system");
    static final AttributeKey<String> OPERATION_NAME = AttributeKey.stringKey("messaging.operation.name");
    static final AttributeKey<String> OPERATION_TYPE = AttributeKey.stringKey("messaging.operation.type");
    static final AttributeKey<String> DESTINATION = AttributeKey.stringKey("messaging.destination.name");
    static final AttributeKey<String> TEMPLATE = AttributeKey.stringKey("messaging.destination.template");
    static final AttributeKey<String> ROUTING_KEY =
            AttributeKey.stringKey("messaging.rabbitmq.destination.routing_key");
    static final AttributeKey<String> MESSAGE_ID = AttributeKey.stringKey("messaging.message.id");
    static final AttributeKey<String> CONVERSATION_ID = AttributeKey.stringKey("messaging.message.conversation_id");
    static final AttributeKey<Long> BATCH_SIZE = AttributeKey.longKey("messaging.batch.message_count");
    static final AttributeKey<String> SERVER_ADDRESS = AttributeKey.stringKey("server.address");
    static final AttributeKey<Long> SERVER_PORT = AttributeKey.longKey("server.port");
    static final AttributeKey<String> ERROR_TYPE = AttributeKey.stringKey("error.type");

    static final AttributeKey<Long> ATTEMPT = AttributeKey.longKey("amqp_contract.attempt");
    static final AttributeKey<String> FAILURE_KIND = AttributeKey.stringKey("amqp_contract.failure.kind");
    static final AttributeKey<String> DECLARED_ERROR = AttributeKey.stringKey("amqp_contract.declared_error");
    static final AttributeKey<String> ROLE = AttributeKey.stringKey("amqp_contract.role");

    private static final List<Double> BUCKETS =
            List.of(0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1.0, 2.5, 5.0, 7.5, 10.0);

    private SemanticConventions() {}

    static AttributesBuilder rabbitMq() {
        return Attributes.builder().put(SYSTEM, "rabbitmq");
    }

    static AttributesBuilder operation(String name, String type) {
        return rabbitMq().put(OPERATION_NAME, name).put(OPERATION_TYPE, type);
    }

    /** {@code exchange:key:queue}, without the parts that are empty, or a queue that repeats the key. */
    static String destination(String exchange, String key, String queue) {
        String name = Stream.of(exchange, key, queue.equals(key) ? "" : queue)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(":"));
        return name.isEmpty() ? "amq.default" : name;
    }

    /** What names one message. It is for spans alone: on a metric, these values would have no bound. */
    static Attributes message(String exchange, String key, String queue) {
        AttributesBuilder attributes = Attributes.builder().put(DESTINATION, destination(exchange, key, queue));
        return (key.isEmpty() ? attributes : attributes.put(ROUTING_KEY, key)).build();
    }

    static Attributes server(Optional<InetSocketAddress> broker) {
        return broker.map(known ->
                        Attributes.of(SERVER_ADDRESS, known.getHostString(), SERVER_PORT, (long) known.getPort()))
                .orElse(Attributes.empty());
    }

    static Attributes attempt(Encoded message, int attempt) {
        AttributesBuilder attributes = Attributes.builder().put(ATTEMPT, attempt);
        message.messageId().ifPresent(id -> attributes.put(MESSAGE_ID, id));
        message.correlationId().ifPresent(id -> attributes.put(CONVERSATION_ID, id));
        return attributes.build();
    }

    /** For a metric: the attributes, with the error's type if the operation failed. */
    static Attributes ended(Attributes attributes, OperationOutcome outcome) {
        OperationOutcome.Failure failure = outcome.failure();
        return failure == null
                ? attributes
                : attributes.toBuilder().put(ERROR_TYPE, failure.type()).build();
    }

    static void markIfFailed(Span span, OperationOutcome outcome) {
        OperationOutcome.Failure failure = outcome.failure();
        if (failure != null) {
            span.setAttribute(ERROR_TYPE, failure.type());
            span.setStatus(StatusCode.ERROR, failure.reason());
            Optional.ofNullable(failure.cause()).ifPresent(span::recordException);
        }
    }

    static LongCounter messages(Meter meter, String name, String description) {
        return meter.counterBuilder(name)
                .setUnit("{message}")
                .setDescription(description)
                .build();
    }

    static DoubleHistogram seconds(Meter meter, String name, String description) {
        return meter.histogramBuilder(name)
                .setUnit("s")
                .setDescription(description)
                .setExplicitBucketBoundariesAdvice(BUCKETS)
                .build();
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}
