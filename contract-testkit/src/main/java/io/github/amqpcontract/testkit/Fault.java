package io.github.amqpcontract.testkit;

import java.util.concurrent.atomic.AtomicBoolean;

/** A fault that lasts until it is closed, or until its test ends. Thread-safe. */
public final class Fault implements AutoCloseable {
    private final Runnable repair;
    private final AtomicBoolean ended = new AtomicBoolean();

    Fault(Runnable repair) {
        this.repair = repair;
    }

    /** Ends the fault. Later calls do nothing. */
    @Override
    public void close() {
        if (ended.compareAndSet(false, true)) {
            repair.run();
        }
    }
}
