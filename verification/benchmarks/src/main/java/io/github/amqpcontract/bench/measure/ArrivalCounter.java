package io.github.amqpcontract.bench.measure;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.BitSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ticks off messages that are numbered from 0. Thread-safe. */
public final class ArrivalCounter {
    private static final int PATIENCE_SECONDS = 60;

    private final BitSet seen = new BitSet();
    private final CountDownLatch missing;

    public ArrivalCounter(int messages) {
        missing = new CountDownLatch(messages);
    }

    /** Whether this is the first time that it has come. */
    @CanIgnoreReturnValue
    public synchronized boolean add(int number) {
        if (seen.get(number)) {
            return false;
        }
        seen.set(number);
        missing.countDown();
        return true;
    }

    /** Waits until each has come, and throws if they stop coming before that. */
    public void await() throws InterruptedException {
        for (long before = missing.getCount(); !missing.await(PATIENCE_SECONDS, TimeUnit.SECONDS); ) {
            if (missing.getCount() == before) {
                throw new IllegalStateException(before + " messages never arrived.");
            }
            before = missing.getCount();
        }
    }
}
