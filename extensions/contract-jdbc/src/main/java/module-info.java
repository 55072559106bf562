import org.jspecify.annotations.NullMarked;

/** An outbox, an inbox and stream offsets, in PostgreSQL, MySQL, MariaDB or H2. */
@NullMarked
module io.github.amqpcontract.jdbc {
    requires transitive io.github.amqpcontract.worker;
    requires transitive java.sql;
    requires org.slf4j;

    exports io.github.amqpcontract.jdbc;
    exports io.github.amqpcontract.jdbc.outbox to
            io.github.amqpcontract.workflow;
    exports io.github.amqpcontract.jdbc.sql to
            io.github.amqpcontract.workflow;
}
