package io.github.amqpcontract.it;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.HandlerError;
import java.util.concurrent.CompletableFuture;

/** Holds handlers until it is opened. */
final class HandlerLatch implements AutoCloseable {
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

    Result<Void, HandlerError> pass() throws Exception {
        opened.get();
        return Result.ok();
    }

    Result<Void, HandlerError> passIgnoringInterrupts() {
        opened.join();
        return Result.ok();
    }

    void open() {
        opened.complete(true);
    }

    @Override
    public void close() {
        open();
    }
}
