import org.jspecify.annotations.NullMarked;

/** Checks {@code @Handles} classes at compile time. */
@NullMarked
module io.github.amqpcontract.processor {
    requires java.compiler;
    requires static org.jspecify;

    provides javax.annotation.processing.Processor with
            io.github.amqpcontract.processor.HandlesProcessor;
}
