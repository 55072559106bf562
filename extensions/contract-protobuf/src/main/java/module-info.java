import org.jspecify.annotations.NullMarked;

/** Protocol Buffers messages as payloads. */
@NullMarked
module io.github.amqpcontract.protobuf {
    requires transitive io.github.amqpcontract;
    requires transitive com.google.protobuf;

    exports io.github.amqpcontract.protobuf;
}
