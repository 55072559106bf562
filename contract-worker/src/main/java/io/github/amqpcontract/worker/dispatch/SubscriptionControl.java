package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.worker.settle.SettleCommand;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one queue subscribed or lets go of it, one channel after another. */
final class SubscriptionControl<M> {
    /** A channel that lasted this long was sound, and its end starts the backoff afresh. */
    private static final Duration SOUND = Duration.ofSeconds(5);

    private static final Duration FIRST_DELIVERY = Duration.ofMillis(100);
    private static final Duration LAST_CONSUMER_POLL = Duration.ofMillis(100);

    private final ConsumePolicy policy;
    private final EngineEffects<M> effects;
    private final EngineTimer timer;
    private final Consumer<ChannelState<M>> ended;
    private final StartGate gate;

    private @Nullable ChannelState<M> channel;
    private @Nullable ChannelEffects closing;

    /** The latest channel, until all its deliveries have been forgotten. */
    private @Nullable ChannelState<M> unforgotten;

    private @Nullable String outage;
    private boolean wanted;
    private boolean cutOff;
    /** Whether it lets go of its channel, and takes no other until the start gate opens. */
    private boolean resting;

    private int failures;
    private long nextTry;

    /** Not even a new connection brings the next try forward past this. */
    private long notBefore;

    private long soundAt = Long.MAX_VALUE;

    /** Whether one message may have gone back without the other returned ones. Only by taking them all can we sort them. */
    private boolean mustTakeAll;

    private boolean wasAlone;

    /** Whether the channel that is closing was given up with its consumer, which its lost connection may then keep alive. */
    private boolean closingAfterError;

    /** Until when a consumer on the queue may be our own last one, which the broker has not yet found dead. */
    private long lastConsumerUntil;

    /** {@code ended} hears of each channel whose deliveries can no longer be settled. */
    SubscriptionControl(
            ConsumePolicy policy,
            EngineEffects<M> effects,
            EngineTimer timer,
            StartGate gate,
            Consumer<ChannelState<M>> ended) {
        this.gate = gate;
        this.policy = policy;
        this.effects = effects;
        this.timer = timer;
        this.ended = ended;
    }

    @Nullable
    ChannelState<M> channel() {
        return channel;
    }

    /** The present channel, if it is this one. */
    @Nullable
    ChannelState<M> channel(ChannelEffects which) {
        return channel != null && channel.effects == which ? channel : null;
    }

    /** Why there is no subscription although one is wanted. */
    @Nullable
    String outage() {
        return channel != null && channel.takeover.isWaiting()
                ? "waiting until the broker shows that the last active consumer has finished, to keep order"
                : outage;
    }

    boolean isCutOff() {
        return cutOff;
    }

    boolean awaitsAnswer() {
        return closing != null || (channel != null && channel.awaitsAnswer);
    }

    boolean isStopped() {
        return !wanted && channel == null && closing == null;
    }

    void want(boolean consuming) {
        wanted = consuming && !cutOff;
    }

    boolean isResting() {
        return resting;
    }

    boolean isWanted() {
        return wanted;
    }

    /** Hands back what waits, once the running handlers have ended. False if it is doing so already. */
    boolean rest() {
        boolean begins = !resting;
        resting = true;
        return begins;
    }

    void cutOff() {
        wanted = false;
        cutOff = true;
    }

    void tryAgainNow() {
        nextTry = notBefore;
    }

    /**
     * The delivery that may begin next. When we stop, those that we hold are normally finished, since going back counts
     * toward the delivery limit. But a stream loses nothing by our stopping, and behind a single active consumer the next one
     * is waiting. There we finish only those that keep coming back.
     */
    @Nullable
    InFlightDelivery<M> next(ChannelState<M> open) {
        if (cutOff || resting || open.window.isWidening() || open.takeover.holdsBack()) {
            return null;
        }
        if (runsAny(open)) {
            return open.waiting.peek();
        }
        long last = open.held.stream()
                .filter(this::keepsComingBack)
                .mapToLong(each -> each.tag)
                .max()
                .orElse(0);
        return open.waiting.peek(each -> each.tag <= last);
    }

    /** Whether any delivery that it holds may begin, and not only those that keep coming back. */
    boolean runsAny(ChannelState<M> open) {
        return wanted || policy.mayCancel() || open.window.isNarrow();
    }

    private boolean keepsComingBack(InFlightDelivery<M> delivery) {
        return delivery.suspect || policy.limit().isRising(delivery.returns);
    }

    /** Takes one step toward what is wanted. */
    void step(long now) {
        ChannelState<M> open = channel;
        if (open == null) {
            resting = resting && (closing != null || !timer.hasReached(gate.restsUntil(now), now));
            if (wanted && !resting && closing == null && timer.hasReached(nextTry, now)) {
                channel = new ChannelState<>(policy, timer, effects.openChannel(failures > 0));
                unforgotten = channel;
            }
        } else if (!open.awaitsAnswer && open.takeover.isTimeToCount(now)) {
            open.sendAcks();
            open.awaitsAnswer = true;
            open.effects.countConsumers();
        } else if (!open.awaitsAnswer && !open.window.finishChange()) {
            if (resting && !cutOff) {
                if (open.running + open.settling == 0
                        && !open.window.prepareToHandBack()
                        && hasSeenFirstMessages(open, now)) {
                    close(open);
                }
            } else if (wanted) {
                open.window.keepConsuming(now);
            } else if (cutOff
                    ? !open.window.prepareToHandBack() && open.renewing == 0 && hasSeenFirstMessages(open, now)
                    : !open.window.stopConsuming(now) && hasFinished(open, now)) {
                close(open);
            }
        }
    }

    private boolean hasFinished(ChannelState<M> open, long now) {
        if (policy.mayCancel()) {
            return open.held.isEmpty();
        }
        return open.running + open.settling == 0
                && open.held.stream().noneMatch(this::keepsComingBack)
                && hasSeenFirstMessages(open, now);
    }

    /** A close would overtake them, and they may be ones that keep coming back. A cancel waits for them by itself. */
    private boolean hasSeenFirstMessages(ChannelState<M> open, long now) {
        return !open.window.isConsuming()
                || timer.hasReached(EngineTimer.after(open.subscribedAt, FIRST_DELIVERY), now);
    }

    /** Closes the channel, whatever is under way on it. */
    void close(ChannelState<M> open) {
        open.sendAcks();
        // While there is a consumer, it would only get them again.
        if (!open.held.isEmpty() && !open.window.isConsuming() && !open.awaitsAnswer && !policy.returnsInTurn()) {
            open.effects.send(new SettleCommand.HandBack(
                    open.held.stream().mapToLong(each -> each.tag).max().orElseThrow()));
        }
        channel = null;
        closing = open.effects;
        open.effects.close(open.held.isEmpty());
        end(open, !open.held.isEmpty());
    }

    private void end(ChannelState<M> last, boolean mayHaveReturned) {
        boolean tookOne = last.window.isNarrow() || last.window.isWidening();
        mustTakeAll = tookOne
                ? mayHaveReturned
                : mustTakeAll && !(last.hasFinishedAny && last.held.stream().allMatch(each -> each.returns == 0));
        ended.accept(last);
        unforgotten = null;
    }

    void opened(ChannelState<M> open, long ready, int consumers, long now) {
        open.awaitsAnswer = false;
        if (policy.waitsForLastConsumer() && consumers > 0 && now < lastConsumerUntil) {
            // A new consumer would get later messages ahead of those that the last one holds.
            nextTry = EngineTimer.after(now, LAST_CONSUMER_POLL);
            changeOutage("waiting for the broker to drop the last consumer, to keep order");
            close(open);
            return;
        }
        wasAlone = consumers == 0;
        open.sortsReturned = mustTakeAll;
        // A standby could not widen without giving up its place.
        if (policy.startsWithOne() && !mustTakeAll && ready > 0 && wasAlone) {
            open.window.startWithOne();
        }
    }

    void subscribed(ChannelState<M> open, long now) {
        open.awaitsAnswer = false;
        open.window.subscribed();
        open.subscribedAt = now;
        open.lastActivity = now;
        soundAt = Math.min(soundAt, EngineTimer.after(now, SOUND));
        if (open.window.isNarrow() && open.lastTag == 0) {
            // The first message has not come, so another consumer got there first. The next channel takes the full
            // prefetch.
            close(open);
            mustTakeAll = true;
        }
        changeOutage(null);
    }

    void counted(ChannelState<M> open, int consumers, long now) {
        open.awaitsAnswer = false;
        boolean wasWaiting = open.takeover.isWaiting();
        open.takeover.counted(consumers, open.window.ownConsumers(), now);
        if (open.takeover.isWaiting() != wasWaiting) {
            effects.conditionChanged();
        }
    }

    void cancelled(ChannelState<M> open) {
        open.awaitsAnswer = false;
        open.window.cancelled();
    }

    /** {@code brokerMayLag} is how long the broker may take to notice, and to take back what the channel held. */
    void closed(ChannelEffects which, String why, Duration brokerMayLag, long now, double chance) {
        ChannelState<M> lost = channel(which);
        if (lost == null) {
            if (closing == which) {
                lastConsumerUntil =
                        closingAfterError && wasAlone ? EngineTimer.after(now, brokerMayLag) : lastConsumerUntil;
                closingAfterError = false;
                closing = null;
            }
            return;
        }
        channel = null;
        if (lost.window.hasEverConsumed()) {
            lastConsumerUntil = wasAlone ? EngineTimer.after(now, brokerMayLag) : 0;
        }
        failures = now >= soundAt ? 1 : failures + 1;
        soundAt = Long.MAX_VALUE;
        notBefore = mayHoldUnseen(lost) ? lastConsumerUntil : notBefore;
        nextTry = Math.max(notBefore, EngineTimer.after(now, Backoff.DEFAULT.after(failures, chance)));
        end(lost, true);
        changeOutage(why);
    }

    /** A classic queue does not count a cancelled consumer, although its channel may still hold earlier messages. */
    private boolean mayHoldUnseen(ChannelState<M> lost) {
        return policy.waitsForLastConsumer()
                && !policy.returnsInTurn()
                && (lost.window.isCancelling() || (!lost.window.isConsuming() && !lost.held.isEmpty()));
    }

    /** Treats the channel as lost, and closes it, even if that has been asked for before. */
    void giveUp(String why, long now, double chance) {
        closing = channel != null ? channel.effects : closing;
        if (closing != null) {
            closingAfterError = true;
            closing.close(false);
        }
        if (channel != null) {
            closed(channel.effects, why, Duration.ZERO, now, chance);
        } else if (unforgotten != null) {
            end(unforgotten, true);
        }
    }

    private void changeOutage(@Nullable String why) {
        if (!Objects.equals(outage, why)) {
            outage = why;
            effects.conditionChanged();
        }
    }
}
