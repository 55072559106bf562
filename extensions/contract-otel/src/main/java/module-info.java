import org.jspecify.annotations.NullMarked;

/** OpenTelemetry spans, metrics and trace context for clients and workers. */
@NullMarked
module io.github.amqpcontract.otel {
    requires transitive io.github.amqpcontract.worker;
    requires transitive io.opentelemetry.api;
    requires io.opentelemetry.context;

    exports io.github.amqpcontract.otel;
}
