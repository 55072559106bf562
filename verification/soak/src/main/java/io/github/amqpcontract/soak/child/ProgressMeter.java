package io.github.amqpcontract.soak.child;

/**
 * Follows one kind of work, such as one queue's deliveries. What was under way before a fault can still succeed after
 * it, and proves no recovery. So work has flowed since a moment only once more than that amount has succeeded.
 *
 * <p>Guarded by its own monitor.
 */
public final class ProgressMeter {
    /** A ring of the latest successes' times. */
    private final long[] latest;

    private long done;

    ProgressMeter(int underWay) {
        latest = new long[underWay + 1];
    }

    /** Notes the success of work that began at this epoch millisecond. */
    public synchronized void succeeded(long beganMillis) {
        latest[(int) (done++ % latest.length)] = beganMillis;
    }

    synchronized long flowingSince() {
        return latest[(int) (done % latest.length)];
    }

    synchronized long done() {
        return done;
    }
}
