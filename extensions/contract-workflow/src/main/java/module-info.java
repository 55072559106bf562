import org.jspecify.annotations.NullMarked;

/** Durable workflows with timeouts, on the inbox and the outbox. */
@NullMarked
module io.github.amqpcontract.workflow {
    requires transitive io.github.amqpcontract.jdbc;
    requires org.slf4j;

    exports io.github.amqpcontract.workflow;
}
