import org.jspecify.annotations.NullMarked;

/** Publishers and workers under faults, checked for loss. */
@NullMarked
module io.github.amqpcontract.soak {
    requires io.github.amqpcontract.dlq;
    requires io.github.amqpcontract.jdbc;
    requires io.github.amqpcontract.migrate;
    requires io.github.amqpcontract.postgres;
    requires io.github.amqpcontract.testkit;
    requires io.github.amqpcontract.workflow;
    requires info.picocli;
    requires java.management;

    opens io.github.amqpcontract.soak to
            info.picocli;
}
