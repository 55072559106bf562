import org.jspecify.annotations.NullMarked;

/** Consuming, retries, dead letters, draining and RPC serving. */
@NullMarked
module io.github.amqpcontract.worker {
    requires transitive io.github.amqpcontract.client;
    requires org.slf4j;
    requires static java.sql;

    exports io.github.amqpcontract.worker;
    exports io.github.amqpcontract.worker.async to
            io.github.amqpcontract.kotlin,
            io.github.amqpcontract.micrometer,
            io.github.amqpcontract.otel,
            io.github.amqpcontract.spring;
    exports io.github.amqpcontract.worker.telemetry to
            io.github.amqpcontract.micrometer,
            io.github.amqpcontract.otel;
}
