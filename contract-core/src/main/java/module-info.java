import org.jspecify.annotations.NullMarked;

/** Declarations, their checks, {@code Result}, JSON and validation. */
@NullMarked
module io.github.amqpcontract {
    requires transitive com.fasterxml.jackson.databind;
    requires transitive io.vavr;
    requires transitive jakarta.validation;
    requires transitive org.jspecify;
    requires transitive static com.google.errorprone.annotations;
    requires com.fasterxml.jackson.datatype.jdk8;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires org.hibernate.validator;

    exports io.github.amqpcontract;
    exports io.github.amqpcontract.codec to
            io.github.amqpcontract.tools;
    exports io.github.amqpcontract.codec.issue to
            io.github.amqpcontract.kotlin;
    exports io.github.amqpcontract.codec.json to
            io.github.amqpcontract.kotlin;
    exports io.github.amqpcontract.codec.model to
            io.github.amqpcontract.tools;
    exports io.github.amqpcontract.codec.reflect to
            io.github.amqpcontract.kotlin,
            io.github.amqpcontract.tools;
    exports io.github.amqpcontract.routing to
            io.github.amqpcontract.client,
            io.github.amqpcontract.console,
            io.github.amqpcontract.jdbc,
            io.github.amqpcontract.tools,
            io.github.amqpcontract.testkit,
            io.github.amqpcontract.worker;
    exports io.github.amqpcontract.sensitive to
            io.github.amqpcontract.client,
            io.github.amqpcontract.workflow,
            io.github.amqpcontract.console,
            io.github.amqpcontract.dlq,
            io.github.amqpcontract.tools,
            io.github.amqpcontract.worker;
    exports io.github.amqpcontract.wire to
            io.github.amqpcontract.migrate,
            io.github.amqpcontract.workflow,
            io.github.amqpcontract.client,
            io.github.amqpcontract.console,
            io.github.amqpcontract.dlq,
            io.github.amqpcontract.jdbc,
            io.github.amqpcontract.tools,
            io.github.amqpcontract.worker,
            io.github.amqpcontract.testkit;

    uses io.github.amqpcontract.codec.reflect.KotlinMetadata.Source;
}
