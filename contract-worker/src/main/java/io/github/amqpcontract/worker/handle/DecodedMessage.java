package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import org.jspecify.annotations.Nullable;

/** A message that is ready for its handler, or the reason why it will not reach one. */
public sealed interface DecodedMessage {
    /** Its key is null if its source keeps no order, or if it was not asked for. */
    record Valid(
            HandlerPipeline pipeline,
            Encoded raw,
            Object payload,
            @Nullable Object key) implements DecodedMessage {}

    /** Its pipeline is null if no source matches it, or if it is a request that must get no reply. */
    record Refused(@Nullable HandlerPipeline pipeline, AttemptOutcome.Failure failure) implements DecodedMessage {
        public AttemptOutcome outcome() {
            return new AttemptOutcome(failure, null);
        }
    }

    @Nullable
    HandlerPipeline pipeline();
}
