package io.github.amqpcontract.client.confirm;

/** What became of one publish. {@code maybeDelivered} is false only where that is certain. */
public record PublishOutcome(Kind kind, String detail, boolean maybeDelivered) {
    static final PublishOutcome CONFIRMED = new PublishOutcome(Kind.CONFIRMED, "confirmed", true);

    public enum Kind {
        CONFIRMED,
        TIMEOUT,
        CONNECTION_LOST,
        NACKED,
        UNROUTABLE,
        REFUSED,
        CLOSED,
        INTERRUPTED
    }

    public boolean isConfirmed() {
        return kind == Kind.CONFIRMED;
    }
}
