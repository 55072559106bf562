import org.jspecify.annotations.NullMarked;

/** Kotlin classes as payloads. */
@NullMarked
module io.github.amqpcontract.kotlin {
    requires transitive io.github.amqpcontract;
    requires kotlin.metadata.jvm;
    requires kotlin.stdlib;

    provides io.github.amqpcontract.codec.reflect.KotlinMetadata.Source with
            io.github.amqpcontract.kotlin.types.KotlinClasses;
}
