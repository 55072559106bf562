package io.github.amqpcontract.worker;

import io.github.amqpcontract.Encoded;
import java.util.List;

/** What became of the deliveries that a worker held while it closed. Immutable. */
public final class DrainReport {
    private final long finished;
    private final List<Encoded> abandoned;
    private final boolean timedOut;

    DrainReport(long finished, List<Encoded> abandoned, boolean timedOut) {
        this.finished = finished;
        this.abandoned = abandoned;
        this.timedOut = timedOut;
    }

    /** How many were handled, put up for a retry, dead-lettered or dropped. */
    public long finished() {
        return finished;
    }

    /**
     * The messages that went back to their queues: those that the deadline or a lost connection cut off, and on a stream
     * or with a single active consumer also those that had not begun.
     */
    public List<Encoded> abandoned() {
        return abandoned;
    }

    /** Whether the deadline, or an interrupt, ended the drain. */
    public boolean timedOut() {
        return timedOut;
    }

    @Override
    public String toString() {
        return finished + " finished, " + abandoned.size() + " abandoned" + (timedOut ? " at the deadline" : "");
    }
}
