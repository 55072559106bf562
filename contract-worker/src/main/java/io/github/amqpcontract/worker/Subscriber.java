package io.github.amqpcontract.worker;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one queue subscribed, or retires it, one {@link Feed} after another. The supervisor's thread does all that; other
 * threads only read {@link #health()}, or end the feed.
 */
final class Subscriber {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration STALE_CONSUMER_POLL = Duration.ofMillis(100);

    /** A feed that lasted this long was sound, and its end starts the backoff afresh. */
    private static final Duration SOUND = Duration.ofSeconds(5);

    private final QueuePlan plan;
    private final Crew crew;
    private final Processor processor;
    private final @Nullable StreamCursor cursor;
    private final List<Encoded> handedBack = new CopyOnWriteArrayList<>();

    private volatile @Nullable Feed feed;
    private volatile String outage = "not subscribed yet";
    private volatile boolean draining;
    private volatile long settledBeforeDrain;
    private boolean outageLogged;
    private int failures;
    private Deadline soundAt = Deadline.in(Duration.ZERO);
    private Deadline nextTry = soundAt;
    private boolean wasAlone;

    /** Until when a consumer on the queue may be our own last one, which the broker has not yet found dead. */
    private @Nullable Deadline staleUntil;

    Subscriber(QueuePlan plan, Crew crew) {
        this.plan = plan;
        this.crew = crew;
        this.cursor = plan.queue().isStream() ? new StreamCursor(plan) : null;
        this.processor = new Processor(plan, crew, cursor);
    }

    /** Takes one step toward the wanted state. {@code repair} declares the topology again. */
    void reconcile(@Nullable OpenConnection session, boolean wanted, Runnable repair) {
        Feed current = feed;
        if (current != null && current.isAlive() && (!wanted || current.isRetiring())) {
            retire(current);
        }
        Feed remaining = feed;
        if (remaining != null && !remaining.isAlive()) {
            lost(remaining);
        }
        if (feed == null && wanted && session != null && nextTry.hasPassed()) {
            if (failures > 0) {
                repair.run();
            }
            resubscribe(session);
        }
    }

    /** When it next has something to do without being woken. */
    Optional<Deadline> due() {
        return feed == null ? Optional.of(nextTry) : Optional.empty();
    }

    void subscribe(OpenConnection session) throws IOException {
        Map<String, Object> arguments = new HashMap<>(plan.arguments());
        if (cursor != null) {
            arguments.put(Names.STREAM_OFFSET, cursor.resume(session));
        }
        Channel channel = session.openChannel();
        Feed opened = new Feed(session, channel, plan, this::delivered, this::feedEnded);
        try {
            if (mustWaitForStaleConsumer(channel)) {
                OpenConnection.close(channel);
                nextTry = Deadline.in(STALE_CONSUMER_POLL);
                return;
            }
            opened.subscribe(arguments);
        } catch (IOException | RuntimeException failure) {
            opened.end("it could not subscribe");
            OpenConnection.discard(channel);
            throw new IOException("Cannot consume " + plan.queue() + ": " + FailureCauses.describe(failure), failure);
        }
        feed = opened;
        soundAt = Deadline.in(SOUND);
        if (outageLogged) {
            outageLogged = false;
            LOG.info("Consuming {} again", plan.queue());
        }
    }

    /** While the broker thinks that our last consumer lives, a new one would get later messages ahead of the ones that it holds. */
    private boolean mustWaitForStaleConsumer(Channel channel) throws IOException {
        if (!plan.ordered() || cursor != null || plan.hasSingleActiveConsumer()) {
            return false;
        }
        boolean alone = channel.queueDeclarePassive(plan.queue().name()).getConsumerCount() == 0;
        if (!alone && staleUntil != null && !staleUntil.hasPassed()) {
            outage = "waiting for the broker to drop the last consumer, to keep order";
            return true;
        }
        wasAlone = alone;
        return false;
    }

    private void delivered(Job job) {
        if (cursor != null) {
            cursor.delivered(job);
        }
        job.attempt = processor.deliveryCount.attempt(job);
        processor.dispatcher.add(job);
    }

    private void feedEnded() {
        processor.dispatcher.sweep();
        processor.obstacle.sweep();
        crew.healthChanged();
        crew.wakeSupervisor();
    }

    private void resubscribe(OpenConnection session) {
        try {
            subscribe(session);
        } catch (IOException | RuntimeException failure) {
            backOff(FailureCauses.describe(failure), session);
        }
    }

    private void retire(Feed current) {
        try {
            if (!current.isRetiring()) {
                current.retire();
                processor.dispatcher.sweep();
                processor.obstacle.sweep();
            }
        } catch (IOException | RuntimeException failure) {
            current.end(FailureCauses.describe(failure));
            OpenConnection.discard(current.getChannel());
        }
        if (current.isAlive() && processor.dispatcher.isIdle()) {
            outage = "resuming";
            end(current);
            current.close();
        }
    }

    private void lost(Feed dead) {
        if (cursor != null && dead.wasCancelledByBroker()) {
            cursor.suspectReplacement();
        }
        // The broker gives up on a silent peer after three heartbeats at most.
        staleUntil =
                wasAlone ? Deadline.in(Duration.ofSeconds(4L * Math.max(1, dead.session.heartbeatSeconds()))) : null;
        failures = soundAt.hasPassed() ? 0 : failures;
        backOff(String.valueOf(dead.endedBy()), dead.session);
        end(dead);
    }

    private void backOff(String why, OpenConnection session) {
        outage = why;
        nextTry = Deadline.in(Backoff.DEFAULT.after(++failures));
        // A lost connection is logged once, by its link, and not for each queue.
        if (!outageLogged && session.isOpen() && !draining) {
            outageLogged = true;
            LOG.warn("Not consuming {}; trying again: {}", plan.queue(), why);
        }
    }

    /** The supervisor and the drain's deadline may both get here. */
    private void end(Feed current) {
        current.end("closed");
        synchronized (this) {
            if (feed == current) {
                feed = null;
                if (draining) {
                    handedBack.addAll(current.handedBack());
                }
            }
        }
    }

    boolean isRetired() {
        return feed == null && processor.dispatcher.isIdle();
    }

    void beginDrain() {
        settledBeforeDrain = processor.settled.get();
        draining = true;
    }

    /** Ends the feed before the handlers hear of it, so that their failures go nowhere. Gives the step that closes its channel. */
    Runnable cutOff() {
        Feed current = feed;
        if (current != null) {
            end(current);
        }
        processor.dispatcher.interruptHandlers();
        return current == null ? () -> {} : current::close;
    }

    long finishedInDrain() {
        return processor.settled.get() - settledBeforeDrain;
    }

    List<Encoded> handedBack() {
        return handedBack;
    }

    int abandonedThreads() {
        return processor.dispatcher.abandoned();
    }

    Health health() {
        Feed current = feed;
        if (current == null || !current.isAlive()) {
            return Health.of(
                    Health.State.RECOVERING, plan.queue() + ": " + (current == null ? outage : current.endedBy()));
        }
        if (abandonedThreads() >= plan.maxAbandoned()) {
            return Health.of(
                    Health.State.BLOCKED,
                    plan.queue() + ": " + abandonedThreads() + " handlers that timed out are still running");
        }
        String obstacle = processor.obstacle.cause();
        return Health.of(obstacle == null ? Health.State.RUNNING : Health.State.RECOVERING, obstacle);
    }
}
