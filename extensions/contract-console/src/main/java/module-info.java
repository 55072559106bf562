import org.jspecify.annotations.NullMarked;

/** A web console for a contract: its queues, its messages and its dead letters. */
@NullMarked
module io.github.amqpcontract.console {
    requires transitive io.github.amqpcontract.client;
    requires transitive io.github.amqpcontract.tools;
    requires transitive java.sql;
    requires io.github.amqpcontract.dlq;
    requires io.github.amqpcontract.jdbc;
    requires io.github.amqpcontract.workflow;
    requires org.eclipse.jetty.server;
    requires org.slf4j;
    requires rgxgen;

    exports io.github.amqpcontract.console;

    opens io.github.amqpcontract.console.database to
            com.fasterxml.jackson.databind;
    opens io.github.amqpcontract.console.http to
            com.fasterxml.jackson.databind;
    opens io.github.amqpcontract.console.letters to
            com.fasterxml.jackson.databind;
    opens io.github.amqpcontract.console.look to
            com.fasterxml.jackson.databind;
    opens io.github.amqpcontract.console.map to
            com.fasterxml.jackson.databind;
    opens io.github.amqpcontract.console.message to
            com.fasterxml.jackson.databind;
}
