import org.jspecify.annotations.NullMarked;

/** Micrometer meters and observations for clients, workers and the outbox. */
@NullMarked
module io.github.amqpcontract.micrometer {
    requires transitive io.github.amqpcontract.worker;
    requires org.slf4j;
    requires static io.github.amqpcontract.jdbc;
    requires static io.github.amqpcontract.workflow;
    requires static micrometer.commons;
    requires static micrometer.core;
    requires static micrometer.observation;

    exports io.github.amqpcontract.micrometer;
}
