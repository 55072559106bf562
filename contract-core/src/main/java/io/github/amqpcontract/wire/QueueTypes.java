package io.github.amqpcontract.wire;

import io.github.amqpcontract.Queue;

/** The values of {@link Queue#type()}. */
public final class QueueTypes {
    public static final String QUORUM = "quorum";
    public static final String CLASSIC = "classic";
    public static final String STREAM = "stream";

    /** Stands in for a null, for the check to report. */
    public static final String MISSING = "missing";

    private QueueTypes() {}

    public static boolean isMissing(Queue queue) {
        return queue.type().equals(MISSING);
    }

    public static boolean isQuorum(Queue queue) {
        return queue.type().equals(QUORUM);
    }
}
