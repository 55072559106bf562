package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.worker.dispatch.ChannelState.Consumer;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.SettleCommand;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one queue on the broker subscribed, one channel after another. It has one way to let go of deliveries, which is to
 * close their channel.
 *
 * <p>An ordered queue's consumer is never cancelled. A cancel would start a standby while our handlers run, and could send a
 * message that was on its way back ahead of those that we hold.
 */
final class QueueSubscription<M> {
    enum Phase {
        /** It has no channel, because none is wanted or the next try is not yet due. */
        IDLE,
        /** It has handed back deliveries that waited too long, and waits until the engine {@link #recall recalls} it. */
        RESTING,
        OPENING,
        CONSUMING,
        /** After a pause or a close, it works off what it holds. */
        FINISHING,
        /** It starts nothing, and closes its channel once the running handlers have ended. */
        HANDING_BACK,
        CLOSING
    }

    /** What the worker's owner wants, in the order in which a worker ends. */
    enum Wish {
        CONSUME,
        PAUSE,
        DRAIN,
        /** The drain's time is up. */
        CUT_OFF
    }

    /** A channel that lasted this long was sound, and its end starts the backoff afresh. */
    private static final Duration SOUND = Duration.ofSeconds(5);

    private static final Duration FIRST_DELIVERY = Duration.ofMillis(100);
    private static final Duration LAST_CONSUMER_POLL = Duration.ofMillis(100);
    private static final Duration TAKEOVER_POLL = Duration.ofSeconds(1);

    private final ConsumePolicy policy;
    private final TaskPlanner<M> planner;
    private final DeliverySettler<M> settler;
    private final SavedProgress<M> progress;
    private final int partition;
    private final boolean singleActive;
    private final long longestHold;

    private Phase phase = Phase.IDLE;
    private Phase afterClosing = Phase.IDLE;

    /** From {@code OPENING} to {@code CLOSING}. */
    private @Nullable ChannelState<M> channel;

    /** Why there is no consumer although one is wanted. */
    private @Nullable String outage;

    long restingSince;
    private int failures;
    private long nextTry;
    private long subscribedAt = Times.NEVER;

    /** Whether the queue had no consumer when the latest channel subscribed. */
    private boolean hadQueueToItself;

    /** Until when a consumer on the queue may be our own last one, which the broker has not yet found dead. */
    private long lastConsumerUntil;

    QueueSubscription(ConsumePolicy policy, TaskPlanner<M> planner, DeliverySettler<M> settler, int partition) {
        this.policy = policy;
        this.planner = planner;
        this.settler = settler;
        this.progress = new SavedProgress<>(settler.effects());
        this.partition = partition;
        this.singleActive = policy.hasSingleActiveConsumer();
        this.longestHold = Times.after(0, policy.flow().longestHold());
    }

    Phase phase() {
        return phase;
    }

    /** The channel on which deliveries can be settled. */
    @Nullable
    ChannelState<M> channel() {
        return phase == Phase.CLOSING ? null : channel;
    }

    boolean owns(ChannelEffects which) {
        return channel != null && channel.effects == which;
    }

    boolean awaitsAnswer() {
        return phase == Phase.OPENING || phase == Phase.CLOSING || (channel != null && channel.awaitsAnswer());
    }

    EngineSnapshot.Partition<M> snapshot(Wish wish) {
        boolean changing = awaitsAnswer()
                || phase == Phase.HANDING_BACK
                || (phase == Phase.IDLE && wish == Wish.CONSUME)
                || (phase == Phase.FINISHING && open().oldest == null);
        var open = channel() == null ? null : open().snapshot();
        return new EngineSnapshot.Partition<>(outage, phase == Phase.RESTING, phase == Phase.CONSUMING, changing, open);
    }

    /** Whether deliveries that the queue has ready may not have arrived yet. */
    boolean isSubscribing(long now) {
        return phase == Phase.OPENING || (phase == Phase.CONSUMING && now < firstDeliveriesBy());
    }

    private long firstDeliveriesBy() {
        return subscribedAt == Times.NEVER ? Times.NEVER : Times.after(subscribedAt, FIRST_DELIVERY);
    }

    /** The earlier of {@code best} and the next time at which {@link #step} may have something to do. */
    long wakeAt(long best, long now) {
        ChannelState<M> open = channel();
        if (open == null) {
            return Times.earlier(best, nextTry, now);
        }
        long at = Times.earlier(Times.earlier(best, firstDeliveriesBy(), now), open.keysAt, now);
        at = open.hasAcksToSend() ? Times.earlier(at, open.acks.dueAt(), now) : at;
        if (open.oldest != null) {
            at = Times.earlier(at, overdueAt(open, open.oldest), now);
            at = singleActive ? Times.earlier(at, Times.after(open.lastNewsAt, TAKEOVER_POLL), now) : at;
        }
        return at;
    }

    /** Goes as far toward the wish as it can. */
    void step(Wish wish, long now) {
        Phase before;
        do {
            before = phase;
            if (channel != null) {
                channel.wish = wish;
            }
            switch (phase) {
                case IDLE -> openIfWanted(wish, now);
                case RESTING -> phase = wish == Wish.CONSUME ? phase : Phase.IDLE;
                case CONSUMING -> consume(open(), now);
                case FINISHING -> finish(open(), now);
                case HANDING_BACK -> handBack(open(), now);
                case OPENING, CLOSING -> {}
            }
        } while (phase != before);
        if (channel() != null && open().hasAcksToSend() && now >= open().acks.dueAt()) {
            open().sendAcks();
        }
    }

    private ChannelState<M> open() {
        return Objects.requireNonNull(channel);
    }

    private void openIfWanted(Wish wish, long now) {
        if (wish == Wish.CONSUME && now >= nextTry) {
            channel = new ChannelState<>(settler.effects(), partition, failures > 0, policy, now);
            phase = Phase.OPENING;
        }
    }

    private void consume(ChannelState<M> open, long now) {
        if (open.wish != Wish.CONSUME) {
            // A stream loses nothing by our stopping, and behind a single active consumer the next one is waiting.
            open.runsUpTo = mayCancel() ? Long.MAX_VALUE : singleActive || policy.isStream() ? 0 : open.lastTag;
            phase = Phase.FINISHING;
        } else if (isOverdue(open, now)) {
            beginHandBack(open, Phase.RESTING);
        } else if (open.consumer == Consumer.NONE && open.held.size() < policy.prefetch()) {
            open.sendAcks();
            open.consumer = Consumer.STARTING;
            open.effects.consume();
        } else if (mayHaveBeenOutranked(open, now)) {
            open.sendAcks();
            open.consumer = Consumer.COUNTING;
            open.effects.countReady();
        }
    }

    /** While the oldest runs, a hand-back would have to wait for it, and would only hold up the others. */
    private boolean isOverdue(ChannelState<M> open, long now) {
        InFlightDelivery<M> oldest = open.oldest;
        return oldest != null && now >= overdueAt(open, oldest) && !oldest.stage.isBusy();
    }

    /** Ordered deliveries that near the limit stay while any are being finished. The broker's own timeout costs fewer returns. */
    private long overdueAt(ChannelState<M> open, InFlightDelivery<M> oldest) {
        boolean precious = policy.keyed() && policy.limit().isRising(oldest.returns);
        return Math.max(oldest.arrivedAt, precious ? open.finishedAt : 0) + longestHold;
    }

    /**
     * A consumer that another outranks is not told. It gets no more messages, and nor does the other until we hold none.
     * Deliveries that near the limit are finished rather than handed back, if that can be done soon.
     */
    private boolean mayHaveBeenOutranked(ChannelState<M> open, long now) {
        InFlightDelivery<M> oldest = open.oldest;
        return singleActive
                && oldest != null
                && open.consumer == Consumer.ACTIVE
                && now >= Times.after(open.lastNewsAt, TAKEOVER_POLL)
                && open.held.size() < policy.prefetch()
                && open.held.size() > open.busy
                && !(keepsComingBack(oldest) && planner.isWorthWaitingFor(oldest, now));
    }

    private void finish(ChannelState<M> open, long now) {
        if (open.wish == Wish.CONSUME) {
            open.runsUpTo = Long.MAX_VALUE;
            phase = Phase.CONSUMING;
        } else if (open.wish == Wish.CUT_OFF || isOverdue(open, now)) {
            beginHandBack(open, Phase.IDLE);
        } else if (!cancelIfAllowed(open)) {
            if (open.runsUpTo < open.lastTag) {
                open.held.stream()
                        .filter(this::keepsComingBack)
                        .forEach(each -> open.runsUpTo = Math.max(open.runsUpTo, each.tag));
            }
            if (hasFinished(open, now)) {
                beginHandBack(open, Phase.IDLE);
            }
        }
    }

    /** Another return could be one too many for such a delivery, so a worker finishes it before it stops. */
    private boolean keepsComingBack(InFlightDelivery<M> delivery) {
        return policy.limit().isRising(delivery.returns) || delivery.caution == Caution.BLIND;
    }

    /** A consumer that has only just started may yet be sent deliveries that keep coming back. */
    private boolean hasFinished(ChannelState<M> open, long now) {
        if (open.busy > 0 || open.awaitsAnswer() || (open.consumer == Consumer.ACTIVE && now < firstDeliveriesBy())) {
            return false;
        }
        return open.held.stream()
                .noneMatch(each ->
                        each.tag <= open.runsUpTo && (open.wish == Wish.PAUSE || planner.isWorthWaitingFor(each, now)));
    }

    private void beginHandBack(ChannelState<M> open, Phase next) {
        open.runsUpTo = 0;
        afterClosing = next;
        phase = Phase.HANDING_BACK;
    }

    private void handBack(ChannelState<M> open, long now) {
        if (!cancelIfAllowed(open) && !open.awaitsAnswer()) {
            settler.renewBeforeHandBack(open, now);
            if (open.busy == 0) {
                close();
            }
        }
    }

    private boolean mayCancel() {
        return !policy.keyed() && !singleActive && !policy.isStream();
    }

    private boolean cancelIfAllowed(ChannelState<M> open) {
        boolean cancels = mayCancel() && open.consumer == Consumer.ACTIVE;
        if (cancels) {
            open.consumer = Consumer.CANCELLING;
            open.effects.cancel();
        }
        return cancels;
    }

    /** Closes the channel, whatever is under way on it. */
    void close() {
        ChannelState<M> open = channel();
        if (open != null) {
            open.sendAcks();
            // While there is a consumer, it would only get them again.
            if (open.oldest != null && open.consumer == Consumer.NONE) {
                long last = open.held.stream().mapToLong(each -> each.tag).max().orElseThrow();
                open.effects.send(new SettleCommand.HandBack(last));
            }
            phase = Phase.CLOSING;
            open.effects.close(open.oldest == null);
            channelEnded(true);
        }
    }

    /** Ends its rest. */
    void recall(long now) {
        phase = Phase.IDLE;
        openIfWanted(Wish.CONSUME, now);
    }

    void tryAgainNow() {
        nextTry = 0;
    }

    void opened(int consumers, long now) {
        if (policy.waitsForLastConsumer() && consumers != 0 && now < lastConsumerUntil) {
            // A new consumer would get later messages ahead of those that the last one holds.
            nextTry = Times.after(now, LAST_CONSUMER_POLL);
            outage = "waiting for the broker to drop the last consumer, to keep order";
            close();
        } else {
            hadQueueToItself = consumers <= 0;
            phase = Phase.CONSUMING;
        }
    }

    void subscribed(long now) {
        open().consumer = Consumer.ACTIVE;
        open().lastNewsAt = now;
        subscribedAt = Math.min(subscribedAt, now);
        outage = null;
    }

    void cancelled() {
        open().consumer = Consumer.NONE;
    }

    /** False if its channel is closing, so that the broker has the delivery again. */
    boolean accept(InFlightDelivery<M> delivery, long now) {
        if (phase != Phase.CLOSING) {
            open().add(delivery, now);
            delivery.explainedReturns = policy.settle().requeuedRetries(delivery.returns);
            if (delivery.returns > 0 || policy.isStream()) {
                progress.restore(delivery);
            }
        }
        return phase != Phase.CLOSING;
    }

    /** One count may be of a message that is on its way to us, so it takes two in a row. */
    void counted(long ready, long now) {
        ChannelState<M> open = open();
        open.consumer = Consumer.ACTIVE;
        if (ready > 0 && open.sawReady && phase == Phase.CONSUMING) {
            beginHandBack(open, Phase.IDLE);
        }
        open.sawReady = ready > 0 && open.held.size() < policy.prefetch();
        open.lastNewsAt = now;
    }

    /** {@code brokerMayLag} is how long the broker may take to notice, and to take back what the channel held. */
    void closed(String why, Duration brokerMayLag, long now, double chance) {
        if (open().consumer != Consumer.NONE) {
            lastConsumerUntil = hadQueueToItself ? Times.after(now, brokerMayLag) : 0;
        }
        if (phase != Phase.CLOSING) {
            fail(why, now, chance);
            channelEnded(false);
        }
        channel = null;
        phase = afterClosing;
        afterClosing = Phase.IDLE;
        restingSince = now;
        subscribedAt = Times.NEVER;
    }

    /** After an Error: closes the channel with nothing more acked, even if that has been asked for before. */
    void giveUp(String why, long now, double chance) {
        if (channel != null) {
            fail(why, now, chance);
            open().effects.close(false);
            channelEnded(false);
        }
    }

    /** The channel's deliveries can no longer be settled. After an Error this may happen twice. */
    private void channelEnded(boolean handedBack) {
        List<InFlightDelivery<M>> held =
                open().held.stream().filter(each -> each.stage != Stage.GONE).toList();
        progress.save(held, handedBack);
        settler.forget(open(), held, handedBack);
    }

    private void fail(String why, long now, double chance) {
        phase = Phase.CLOSING;
        afterClosing = Phase.IDLE;
        failures = subscribedAt != Times.NEVER && now >= Times.after(subscribedAt, SOUND) ? 1 : failures + 1;
        nextTry = Times.after(now, Backoff.DEFAULT.after(failures, chance));
        outage = why;
    }
}
