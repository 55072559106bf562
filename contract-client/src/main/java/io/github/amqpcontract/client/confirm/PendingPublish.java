package io.github.amqpcontract.client.confirm;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.wire.Sendable;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One publish on its way. Once submitted, the {@link PendingPublishes}'s lock guards it. */
public final class PendingPublish {
    final Encoded message;
    final long bytes;
    private final Deadline deadline;
    private final Consumer<PublishOutcome> done;
    private Resending resending = Resending.NEVER;
    private PublishOutcome outcome = new PublishOutcome(PublishOutcome.Kind.CLOSED, "", false);
    private int resends;

    /** When its present wait ends: for a turn to be written, for a confirm, or for the time to resend. */
    Deadline due;

    BooleanSupplier wanted = () -> true;

    boolean runsUsersCode;

    @Nullable
    ReplyListener replies;

    @Nullable
    String returned;

    /** {@code done} is called once, from any thread, the connection's included. It must not block or throw. */
    public PendingPublish(Encoded message, Deadline deadline, Consumer<PublishOutcome> done) {
        this.message = message;
        this.bytes = (long) message.bodySize() + Sendable.headerBytes(message.headers());
        this.deadline = deadline;
        this.due = deadline;
        this.done = done;
    }

    /** It is withdrawn if this is false when its turn comes. The test runs under the window's lock. */
    public PendingPublish onlyWhile(BooleanSupplier wanted) {
        this.wanted = wanted;
        return this;
    }

    /** If so, {@code done} may block: it is called through the publisher's {@link Completions}. */
    public PendingPublish runningUsersCode(boolean runsUsersCode) {
        this.runsUsersCode = runsUsersCode;
        return this;
    }

    public PendingPublish repliesTo(ReplyListener replies) {
        this.replies = replies;
        return this;
    }

    public PendingPublish resent(Resending resending) {
        this.resending = resending;
        return this;
    }

    /** What decides its channel. */
    Object lane() {
        return replies == null ? message.exchange() : replies;
    }

    @CanIgnoreReturnValue
    PendingPublish awaitTurn() {
        due = deadline;
        returned = null;
        return this;
    }

    /** To resend after a timeout, each try may take only its share of the time. */
    void awaitConfirm() {
        if (resends < resending.times() && resending.after().contains(PublishOutcome.Kind.TIMEOUT)) {
            due = Deadline.in(Duration.ofNanos(deadline.nanosLeft() / (resending.times() - resends + 1L)));
        }
    }

    /** Whether it is to be resent after its latest outcome, and there is time to. */
    boolean awaitResend() {
        if (resends == resending.times() || !resending.after().contains(outcome.kind())) {
            return false;
        }
        due = Deadline.in(resending.backoff().after(++resends));
        return due.isBefore(deadline);
    }

    /** Records the outcome of a try. If an earlier try may have arrived, so may the message. */
    @CanIgnoreReturnValue
    PendingPublish end(PublishOutcome latest) {
        outcome = outcome.maybeDelivered() ? new PublishOutcome(latest.kind(), latest.detail(), true) : latest;
        return this;
    }

    void report() {
        done.accept(outcome);
    }
}
