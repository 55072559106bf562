import org.jspecify.annotations.NullMarked;

/** Moves a running system from a queue to the one that replaces it. */
@NullMarked
module io.github.amqpcontract.migrate {
    requires transitive io.github.amqpcontract.client;
    requires transitive io.github.amqpcontract.tools;

    exports io.github.amqpcontract.migrate;
}
