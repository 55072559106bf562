package io.github.amqpcontract.spring;

import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.OffsetStore;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Handler;
import java.util.function.UnaryOperator;

/**
 * An {@link OffsetStore} in Spring's transaction, so that a stream reader's offset commits with what its handler writes.
 * Failures mean what they do in {@link HandlerTransactions}. Immutable and thread-safe.
 */
public final class TransactionalOffsetStore {
    private final OffsetStore store;

    TransactionalOffsetStore(OffsetStore store) {
        this.store = store;
    }

    /** The bean that reads a stream's source under this name, of 1 to 255 characters, from its stored offset on. */
    public <T> ContractHandler handle(String reader, Source<T> source, Handler<T> handler) {
        return handle(reader, source, handler, options -> options);
    }

    /** As {@link #handle(String, Source, Handler)}, with options such as where a new reader starts. */
    public <T> ContractHandler handle(
            String reader, Source<T> source, Handler<T> handler, UnaryOperator<ConsumeOptions<T>> options) {
        OffsetStore.Reader named = store.reader(reader, source);
        return ContractHandler.handle(
                source,
                named.once((delivery, connection) -> handler.handle(delivery)),
                given -> named.resume(options.apply(given)));
    }
}
