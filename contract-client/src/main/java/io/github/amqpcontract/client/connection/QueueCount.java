package io.github.amqpcontract.client.connection;

/**
 * What a {@link QueueCounter} found out about one queue. The figures mean nothing unless the state is {@code KNOWN}.
 *
 * @param messages those that are ready, without those that consumers hold
 * @param why completes "the queue ...", and is empty if the state is {@code KNOWN}
 */
public record QueueCount(State state, long messages, int consumers, String why) {
    public enum State {
        KNOWN,
        /** The queue is slow, has no leader, or is on a node that is down. */
        UNKNOWN,
        MISSING,
        /** This user or this connection may not ask. */
        FORBIDDEN
    }

    static QueueCount without(State state, String why) {
        return new QueueCount(state, 0, 0, why);
    }

    public boolean isKnown() {
        return state == State.KNOWN;
    }
}
