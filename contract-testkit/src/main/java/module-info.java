import org.jspecify.annotations.NullMarked;

/**
 * A RabbitMQ for tests, with probes and network faults. Testcontainers stays on the class path: its jars split a
 * package, so they cannot be modules.
 */
@NullMarked
module io.github.amqpcontract.testkit {
    requires transitive io.github.amqpcontract.worker;
    requires transitive com.rabbitmq.client;
    requires transitive static org.junit.jupiter.api;
    requires java.net.http;

    exports io.github.amqpcontract.testkit;
    exports io.github.amqpcontract.testkit.node to
            io.github.amqpcontract.soak;
    exports io.github.amqpcontract.testkit.proxy to
            io.github.amqpcontract.soak;

    opens io.github.amqpcontract.testkit to
            org.junit.platform.commons;
}
