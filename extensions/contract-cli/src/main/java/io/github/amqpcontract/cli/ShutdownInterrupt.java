package io.github.amqpcontract.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While it is open, Ctrl-C or SIGTERM interrupts this thread and gives it time to settle the letters under way. */
final class ShutdownInterrupt implements AutoCloseable {
    private static final long GRACE_SECONDS = 10;

    private final CountDownLatch closed = new CountDownLatch(1);

    ShutdownInterrupt() {
        Thread owner = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interruptAndWait(owner)));
    }

    private void interruptAndWait(Thread owner) {
        try {
            if (closed.getCount() > 0) {
                owner.interrupt();
                closed.await(GRACE_SECONDS, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
