package io.github.amqpcontract.client.connection;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Refuses threads as the JVM does at a process limit, for as long as the test says. */
final class LimitedThreads implements ThreadFactory {
    final AtomicInteger refused = new AtomicInteger();
    volatile boolean atLimit;

    @Override
    public Thread newThread(Runnable task) {
        // An executor treats this like a failed start(), whose override those of newer JDKs would not call.
        if (atLimit) {
            refused.incrementAndGet();
            throw new OutOfMemoryError("unable to create native thread");
        }
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    }

    void awaitRefusals(int count) {
        while (refused.get() < count && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
