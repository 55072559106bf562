package io.github.amqpcontract.client.confirm;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.watch.Watch;
import io.github.amqpcontract.wire.Sendable;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One publish on its way. Once submitted, the {@link PublishWindow}'s lock guards it. */
public final class PendingPublish implements Runnable {
    private static final PublishOutcome UNTRIED = new PublishOutcome(PublishOutcome.Kind.CLOSED, "", false);

    final Encoded message;
    final long bytes;
    final Deadline deadline;
    private Consumer<PublishOutcome> done;
    private Resending resending = Resending.NEVER;
    private PublishOutcome outcome = UNTRIED;
    private int resends;
    private @Nullable CallbackExecutor callbacks;

    /** When its present wait ends: for a turn to be written, for a confirm, or for the time to resend. */
    long dueAt;

    BooleanSupplier wanted = () -> true;

    @Nullable
    ReplyListener replies;

    @Nullable
    String returned;

    /** {@code done} is called once, from any thread, the connection's included. It must not block. */
    public PendingPublish(Encoded message, Deadline deadline, Consumer<PublishOutcome> done) {
        this.message = message;
        this.bytes = (long) message.bodySize() + Sendable.headerBytes(message.headers());
        this.deadline = deadline;
        this.dueAt = deadline.nanoTime();
        this.done = done;
    }

    /** It is withdrawn if this is false when its turn comes. The test runs under the window's lock. */
    public PendingPublish onlyWhile(BooleanSupplier wanted) {
        this.wanted = wanted;
        return this;
    }

    /** Has {@code done} called there, where it may block. Null has it called on the thread that ends the publish. */
    public PendingPublish reportedOn(@Nullable CallbackExecutor callbacks) {
        this.callbacks = callbacks;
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

    /** Before it is submitted. Null does nothing. */
    void watchedBy(@Nullable Watch watch) {
        if (watch != null) {
            done = watch.publishing(message, PublishOutcome::isConfirmed, done);
        }
    }

    /** What decides its channel. */
    Object channelKey() {
        return replies == null ? message.exchange() : replies;
    }

    @CanIgnoreReturnValue
    PendingPublish awaitTurn() {
        dueAt = deadline.nanoTime();
        returned = null;
        return this;
    }

    boolean isDue(long now) {
        return now - dueAt >= 0;
    }

    /** To resend after a timeout, each try may take only its share of the time. */
    void awaitConfirm(long now) {
        if (resends < resending.times() && resending.after().contains(PublishOutcome.Kind.TIMEOUT)) {
            dueAt = now + (deadline.nanoTime() - now) / (resending.times() - resends + 1L);
        }
    }

    /** Whether it is to be resent after its latest outcome, and there is time to. */
    boolean awaitResend(long now) {
        if (resends == resending.times() || !resending.after().contains(outcome.kind())) {
            return false;
        }
        long wait = resending.backoff().after(++resends).toNanos();
        dueAt = now + wait;
        return wait < deadline.nanoTime() - now;
    }

    /** Records the outcome of a try. If an earlier try may have arrived, so may the message. */
    @CanIgnoreReturnValue
    PendingPublish end(PublishOutcome latest) {
        outcome = outcome.maybeDelivered() ? new PublishOutcome(latest.kind(), latest.detail(), true) : latest;
        return this;
    }

    /** Reports each one's outcome. Neighbours that are reported on the same executor go there together. */
    static void reportAll(List<PendingPublish> ended) {
        int index = 0;
        while (index < ended.size()) {
            CallbackExecutor callbacks = ended.get(index).callbacks;
            if (callbacks == null) {
                ended.get(index++).run();
                continue;
            }
            int first = index;
            while (index < ended.size() && ended.get(index).callbacks == callbacks) {
                index++;
            }
            callbacks.executeAll(ended.subList(first, index));
        }
    }

    /** Reports its outcome. It is its own task, which saves an object for each message. */
    @Override
    public void run() {
        try {
            done.accept(outcome);
        } catch (RuntimeException | Error thrown) {
            // The thread may be the connection's, the timer or the writer, and has other publishes to report.
            LoggerFactory.getLogger(ConfirmedPublisher.class).warn("Cannot report the outcome of a publish", thrown);
        }
    }
}
