package io.github.amqpcontract.worker;

import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a stream's reader goes on after a reconnect or a restart. */
final class StreamCursor {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final long UNKNOWN = -1;

    /** Taking a stream for empty by mistake only repeats messages, and only after a reconnect. */
    private static final Duration PATIENCE = Duration.ofMillis(200);

    /** Taking it for replaced by mistake repeats all of it. */
    private static final Duration PATIENCE_BEFORE_REWIND = Duration.ofSeconds(2);

    private final QueuePlan plan;

    /** The offset of the first message that is not finished. */
    private final AtomicLong next = new AtomicLong(UNKNOWN);

    private volatile boolean mayBeReplaced;
    private volatile boolean saveFailing;

    StreamCursor(QueuePlan plan) {
        this.plan = plan;
    }

    /** The {@code x-stream-offset} for a new subscription. */
    Object resume(OpenConnection session) throws IOException {
        load().ifPresent(last -> {
            if (next.getAndAccumulate(last + 1, Math::max) == UNKNOWN) {
                // It may have happened while no worker ran. The broker would skip up to our offset, and say nothing.
                suspectReplacement();
            }
        });
        if (mayBeReplaced && new StreamProbe(session, plan.queue(), PATIENCE_BEFORE_REWIND).end() < next.get()) {
            LOG.warn(
                    "{} ends before offset {}, so it has been replaced. Reading it from its start", plan.queue(), next);
            next.set(0);
        }
        mayBeReplaced = false;
        if (next.get() != UNKNOWN) {
            return next.get();
        }
        if (plan.start().equals(StreamPosition.next())) {
            // Should the link fail before the first message, asking for "next" again would skip what came meanwhile.
            next.set(new StreamProbe(session, plan.queue(), PATIENCE).end());
            return next.get() == 0 ? plan.start().argument() : next.get();
        }
        return plan.start().argument();
    }

    /** The stream may have been deleted, as when the broker cancels the subscription, and a new one counts from 0. */
    void suspectReplacement() {
        mayBeReplaced = true;
    }

    void delivered(Job job) {
        next.compareAndSet(UNKNOWN, StreamProbe.offset(job.message.headers()));
    }

    void finished(Job job) {
        long offset = StreamProbe.offset(job.message.headers());
        if (job.feed.wasCancelledByBroker()) {
            return;
        }
        next.set(offset + 1);
        if (plan.checkpoint() == null) {
            return;
        }
        try {
            plan.checkpoint().save().save(offset);
            saveFailing = false;
        } catch (Throwable thrown) {
            if (!saveFailing) {
                LOG.warn(
                        "Cannot save offset {} of {}; reading on: {}",
                        offset,
                        plan.queue(),
                        Text.printable(HandlerError.describe(thrown)));
            }
            saveFailing = true;
        }
    }

    private OptionalLong load() throws IOException {
        try {
            return plan.checkpoint() == null
                    ? OptionalLong.empty()
                    : Objects.requireNonNull(plan.checkpoint().load().call());
        } catch (Throwable thrown) {
            throw new IOException(
                    "Cannot load the checkpoint of " + plan.queue() + ": " + HandlerError.describe(thrown));
        }
    }
}
