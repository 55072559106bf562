package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A delivered message, in memory or in a temporary file. The broker keeps it too, until it is acked. */
interface StoredMessage {
    Encoded load() throws IOException;

    /** The message, if it needs no loading. */
    @Nullable
    Encoded inMemory();

    /** Gives up its room. Called once. */
    void release();
}
