package io.github.amqpcontract.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a client or worker is doing at one moment. Immutable. */
public final class Health {
    private final State state;
    private final @Nullable String cause;
    private final int unconfirmed;
    private final int abandonedThreads;

    private Health(State state, @Nullable String cause, int unconfirmed, int abandonedThreads) {
        this.state = state;
        this.cause = cause;
        this.unconfirmed = unconfirmed;
        this.abandonedThreads = abandonedThreads;
    }

    /** A report whose counts are zero. Clients and workers make their own; use this to test a listener. */
    public static Health of(State state, @Nullable String cause) {
        return new Health(state, cause, 0, 0);
    }

    /** The same report with these counts. */
    public Health counting(int unconfirmed, int abandonedThreads) {
        return new Health(state, cause, unconfirmed, abandonedThreads);
    }

    public State state() {
        return state;
    }

    /**
     * Whether it is able to do its work: true when it is {@code RUNNING}, {@code DEGRADED} or {@code PAUSED}. This is what
     * a readiness probe should ask, because one message that is held up is no reason to take a service out.
     */
    public boolean canWork() {
        return state == State.RUNNING || state == State.DEGRADED || state == State.PAUSED;
    }

    /** What is wrong, or which messages or queues are held up. */
    public Optional<String> cause() {
        return Optional.ofNullable(cause);
    }

    /** The publishes under way: a client's own, or a worker's retries, dead letters and replies. */
    public int unconfirmed() {
        return unconfirmed;
    }

    /** A worker's handlers that outlasted their timeout and are still running. */
    public int abandonedThreads() {
        return abandonedThreads;
    }

    @Override
    public String toString() {
        return state
                + (cause == null ? "" : ": " + cause)
                + (abandonedThreads == 0 ? "" : " (" + abandonedThreads + " abandoned threads)");
    }

    /** Compare with {@code ==}. Later versions may add states. */
    public static final class State {
        /** Nothing is missing, and no message is held up. */
        public static final State RUNNING = new State("RUNNING");

        /** It works, but some messages are held up, as one is that its handler postpones. The cause names them. */
        public static final State DEGRADED = new State("DEGRADED");

        /**
         * The broker has an alarm and takes no publishes, callbacks hold all the threads that complete futures, or a
         * worker is at its bound of abandoned threads.
         */
        public static final State BLOCKED = new State("BLOCKED");

        /**
         * Something is missing and is being restored: a connection, valid credentials, a channel, confirms, a part of the
         * topology, a subscription, or a place for failed messages.
         */
        public static final State RECOVERING = new State("RECOVERING");

        /** A worker was told to pause. */
        public static final State PAUSED = new State("PAUSED");

        /** It is closing, and finishing what it has begun. */
        public static final State DRAINING = new State("DRAINING");

        public static final State CLOSED = new State("CLOSED");

        private final String name;

        private State(String name) {
            this.name = name;
        }

        public String name() {
            return name;
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
