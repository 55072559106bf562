import org.jspecify.annotations.NullMarked;

/** Connections, topology set-up, confirmed publishing and RPC calls. */
@NullMarked
module io.github.amqpcontract.client {
    requires transitive io.github.amqpcontract;
    requires transitive com.rabbitmq.client;
    requires org.slf4j;

    exports io.github.amqpcontract.client;
    exports io.github.amqpcontract.client.confirm to
            io.github.amqpcontract.worker;
    exports io.github.amqpcontract.client.topology to
            io.github.amqpcontract.migrate,
            io.github.amqpcontract.console,
            io.github.amqpcontract.worker,
            io.github.amqpcontract.testkit,
            io.github.amqpcontract.dlq;
    exports io.github.amqpcontract.client.connection to
            io.github.amqpcontract.migrate,
            io.github.amqpcontract.workflow,
            io.github.amqpcontract.console,
            io.github.amqpcontract.dlq,
            io.github.amqpcontract.worker,
            io.github.amqpcontract.testkit;
    exports io.github.amqpcontract.client.rpc to
            io.github.amqpcontract.worker;
    exports io.github.amqpcontract.client.watch to
            io.github.amqpcontract.worker,
            io.github.amqpcontract.jdbc,
            io.github.amqpcontract.workflow,
            io.github.amqpcontract.testkit;
}
