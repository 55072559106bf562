import org.jspecify.annotations.NullMarked;

/** AsyncAPI documents, breaking-change checks and diagrams from a contract. */
@NullMarked
module io.github.amqpcontract.tools {
    requires transitive io.github.amqpcontract;
    requires com.fasterxml.jackson.dataformat.yaml;
    requires com.palantir.javapoet;
    requires java.compiler;
    requires java.net.http;
    requires org.hibernate.validator;
    requires org.yaml.snakeyaml;

    exports io.github.amqpcontract.tools;
    exports io.github.amqpcontract.tools.drift to
            io.github.amqpcontract.migrate;
    exports io.github.amqpcontract.tools.management to
            io.github.amqpcontract.migrate;
    exports io.github.amqpcontract.tools.topology to
            io.github.amqpcontract.migrate;
    exports io.github.amqpcontract.tools.input to
            io.github.amqpcontract.console;
    exports io.github.amqpcontract.tools.schema to
            io.github.amqpcontract.console;

    opens io.github.amqpcontract.tools.topology to
            com.fasterxml.jackson.databind;
    opens io.github.amqpcontract.tools.document to
            com.fasterxml.jackson.databind;
}
