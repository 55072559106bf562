package io.github.amqpcontract.client.connection;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Makes threads that fail to start as the JVM's do at a process limit, for as long as the test says. */
final class LimitedThreads implements ThreadFactory {
    final AtomicInteger refused = new AtomicInteger();
    volatile boolean atLimit;

    @Override
    public Thread newThread(Runnable task) {
        Thread thread = new Thread(task) {
            @Override
            public synchronized void start() {
                if (atLimit) {
                    refused.incrementAndGet();
                    throw new OutOfMemoryError("unable to create native thread");
                }
                super.start();
            }
        };
        thread.setDaemon(true);
        return thread;
    }

    void awaitRefusals(int count) {
        while (refused.get() < count && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
