import org.jspecify.annotations.NullMarked;

/** Kotlin classes as payloads, and suspending handlers, publishes and calls. */
@NullMarked
module io.github.amqpcontract.kotlin {
    requires transitive io.github.amqpcontract;
    requires kotlin.metadata.jvm;
    requires kotlin.stdlib;
    requires static io.github.amqpcontract.worker;
    requires static kotlinx.coroutines.core;

    exports io.github.amqpcontract.kotlin;
    exports io.github.amqpcontract.kotlin.coroutines to
            io.github.amqpcontract.worker;

    provides io.github.amqpcontract.codec.reflect.KotlinMetadata.Source with
            io.github.amqpcontract.kotlin.types.KotlinClasses;
}
