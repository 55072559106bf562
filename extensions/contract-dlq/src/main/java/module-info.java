import org.jspecify.annotations.NullMarked;

/** Looks at, replays and purges dead letters. */
@NullMarked
module io.github.amqpcontract.dlq {
    requires transitive io.github.amqpcontract.client;

    exports io.github.amqpcontract.dlq;
    exports io.github.amqpcontract.dlq.letter to
            io.github.amqpcontract.console;
}
