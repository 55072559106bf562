package io.github.amqpcontract.testkit;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** One {@link TestBroker}'s share of the JVM's broker. */
final class BrokerLease {
    private static final int ALL = Integer.MAX_VALUE;

    /** Fair, so that a stream of ordinary tests cannot starve an exclusive one. */
    private static final Semaphore SHARES = new Semaphore(ALL, true);

    private static final AtomicInteger OPEN = new AtomicInteger();

    enum Kind {
        SHARED(1),
        EXCLUSIVE(ALL),
        /** Opened by hand. It never waits, since its opener may hold a lease already. */
        STANDALONE(0);

        private final int shares;

        Kind(int shares) {
            this.shares = shares;
        }
    }

    private final Kind kind;

    BrokerLease(Kind kind) {
        this.kind = kind;
        if (kind.shares > 0) {
            SHARES.acquireUninterruptibly(kind.shares);
        }
        OPEN.incrementAndGet();
    }

    void requireWholeBroker(String action) {
        if (kind == Kind.SHARED) {
            throw new IllegalStateException(
                    action + " affects every test on the broker. Annotate this test with @ExclusiveBroker.");
        }
        if (kind == Kind.STANDALONE && OPEN.get() > 1) {
            throw new IllegalStateException(action + " affects the whole broker, and another TestBroker is open.");
        }
    }

    void release() {
        OPEN.decrementAndGet();
        SHARES.release(kind.shares);
    }
}
