package io.github.amqpcontract.client;

import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.wire.Text;

/** The cause of a publish's Defect. It has no stack trace: it arises on a thread of the library's. */
public final class PublishFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String messageId;
    private final PublishOutcome.Kind kind;
    private final boolean maybeDelivered;

    PublishFailure(String messageId, PublishOutcome outcome) {
        super(
                Text.printable(outcome.kind() + ": message " + Text.cut(messageId, Text.SHORT_STRING)
                        + (outcome.maybeDelivered() ? " may or may not have been delivered: " : " was not delivered: ")
                        + outcome.detail()),
                null,
                true,
                false);
        this.messageId = messageId;
        this.kind = outcome.kind();
        this.maybeDelivered = outcome.maybeDelivered();
    }

    /** Send the message again under this id, and a consumer can tell the repeat. */
    public String messageId() {
        return messageId;
    }

    public Reason reason() {
        return Reason.of(kind);
    }

    /** False only where it is certain that no queue has the message, or will get it. */
    public boolean maybeDelivered() {
        return maybeDelivered;
    }

    /** Compare with {@code ==}. Later versions may add reasons. */
    public static final class Reason {
        /** No confirm came in time. The failure's message says whether the broker was away or blocked. */
        public static final Reason TIMEOUT = new Reason("TIMEOUT");

        /** The connection or the channel ended before the confirm. */
        public static final Reason CONNECTION_LOST = new Reason("CONNECTION_LOST");

        /** A queue would not take it, most often because it is full. Other queues on the route may have. */
        public static final Reason NACKED = new Reason("NACKED");

        /** No queue is bound for it. */
        public static final Reason UNROUTABLE = new Reason("UNROUTABLE");

        /** The broker objected: a missing exchange, no permission, or a body over its limit. */
        public static final Reason REFUSED = new Reason("REFUSED");

        /** The client was closed. */
        public static final Reason CLOSED = new Reason("CLOSED");

        /** The calling thread was interrupted. Its flag is still set. */
        public static final Reason INTERRUPTED = new Reason("INTERRUPTED");

        private final String name;

        private Reason(String name) {
            this.name = name;
        }

        static Reason of(PublishOutcome.Kind kind) {
            return switch (kind) {
                case TIMEOUT -> TIMEOUT;
                case CONNECTION_LOST -> CONNECTION_LOST;
                case NACKED -> NACKED;
                case UNROUTABLE -> UNROUTABLE;
                case REFUSED -> REFUSED;
                case CLOSED -> CLOSED;
                case INTERRUPTED -> INTERRUPTED;
                case CONFIRMED -> throw new IllegalArgumentException("a confirm is no failure");
            };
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
