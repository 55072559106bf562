package io.github.amqpcontract.bench.peers;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One publishing thread's window. Thread-safe. */
final class ConfirmWindow {
    private static final int PATIENCE_SECONDS = 60;

    private final int size;
    private final Semaphore room;
    private volatile @Nullable String failure;

    ConfirmWindow(int size) {
        this.size = size;
        this.room = new Semaphore(size);
    }

    boolean tryEnter() {
        return room.tryAcquire();
    }

    void enter() throws InterruptedException {
        await(1);
    }

    void leave(int messages) {
        room.release(messages);
    }

    void fail(String why) {
        failure = why;
    }

    void awaitAll() throws InterruptedException {
        await(size);
        if (failure != null) {
            throw new IllegalStateException("A publish failed: " + failure);
        }
    }

    private void await(int places) throws InterruptedException {
        if (!room.tryAcquire(places, PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            throw new IllegalStateException("A confirm did not come in " + PATIENCE_SECONDS + " s.");
        }
    }
}
