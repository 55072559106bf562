package io.github.amqpcontract.worker.dispatch;

import java.time.Duration;

/**
 * Chooses how many messages one channel's consumer takes, and replaces the consumer when that changes. A later
 * {@code basic.qos} applies only to a new consumer.
 *
 * <p>A quorum queue counts each message that goes back to it, and one whose order matters cannot be renewed by a copy. So a
 * lone consumer of such a queue starts by taking one message. If that nears the delivery limit it goes on one at a time, and
 * otherwise it widens to its prefetch. It also widens before it hands that one message back, because the message would
 * otherwise fall behind the other returned ones.
 */
final class ConsumerWindow<M> {
    private static final Duration IDLE = Duration.ofSeconds(1);

    private final ConsumePolicy policy;
    private final EngineTimer timer;
    private final ChannelState<M> channel;

    private boolean consuming;
    private boolean cancelling;

    /** How many deliveries the present consumer may hold. */
    private int size;

    /** If positive, the window of a consumer that is to start next, whatever else is wanted. */
    private int next;

    /** How many of the held deliveries came from earlier consumers, and the last of their tags. */
    private int carriedOver;

    private long carriedUpTo;
    private boolean oneAtATime;
    private boolean replacing;
    private boolean sawHealthy;
    private boolean hasGathered;

    ConsumerWindow(ConsumePolicy policy, EngineTimer timer, ChannelState<M> channel) {
        this.policy = policy;
        this.timer = timer;
        this.channel = channel;
    }

    void startWithOne() {
        oneAtATime = true;
    }

    void delivered(InFlightDelivery<M> delivery) {
        sawHealthy = !policy.limit().isNear(delivery.returns);
    }

    void finished(InFlightDelivery<M> delivery) {
        carriedOver -= delivery.tag <= carriedUpTo ? 1 : 0;
    }

    void subscribed() {
        consuming = true;
        oneAtATime &= !replacing;
        replacing = false;
    }

    void cancelled() {
        cancelling = false;
        consuming = false;
    }

    boolean isConsuming() {
        return consuming;
    }

    boolean isCancelling() {
        return cancelling;
    }

    boolean hasEverConsumed() {
        return size > 0;
    }

    /** The present one, and the one before it while that has deliveries. */
    int ownConsumers() {
        return carriedOver > 0 ? 2 : 1;
    }

    /** Whether it goes on one message at a time, because they near the delivery limit. */
    boolean isNarrow() {
        return oneAtATime && !sawHealthy && !replacing && next == 0;
    }

    /** Whether it holds only the first of the messages that it is about to take. */
    boolean isWidening() {
        return oneAtATime && !isNarrow();
    }

    /** Whether the broker will send no more until something is settled. */
    boolean isFull() {
        return !consuming || channel.held.size() - carriedOver >= size;
    }

    /** Takes the next step of a change that has begun. False if there is none. */
    boolean finishChange() {
        if (next > 0) {
            consume(policy.returnsInTurn() ? policy.prefetch() - channel.held.size() : next);
            replacing = oneAtATime;
            next = 0;
        } else if (isWidening() && !channel.takeover.holdsBack()) {
            widen();
        } else {
            return false;
        }
        return true;
    }

    /** Deliveries that earlier consumers left on the channel count against the prefetch. */
    void keepConsuming(long now) {
        if (!consuming) {
            int room = (oneAtATime ? 1 : policy.prefetch()) - channel.held.size();
            if (room > 0) {
                consume(room);
            }
        } else if (!oneAtATime && size < policy.prefetch() && policy.mayCancel()) {
            grow(now);
        }
    }

    /** A new consumer costs a pause, so a small gain waits until the queue is idle. */
    private void grow(long now) {
        int possible = policy.prefetch() - carriedOver;
        int gain = possible - size;
        if (policy.returnsInTurn()) {
            // With more than the prefetch, the next consumer could not take all that went back together.
            if (policy.prefetch() - channel.held.size() > size + 1) {
                cancel();
                return;
            }
        } else if (gain > 1 && (gain >= size || (carriedOver == 0 && 10 * gain > possible))) {
            // What the old consumer holds is on its way out, and so does not count against the new one.
            next = possible;
            cancel();
            return;
        }
        if (channel.held.isEmpty() && (size == 1 || isIdle(now))) {
            cancel();
        }
    }

    /** Takes one step toward having no consumer. False once the channel's deliveries are all that is left to wait for. */
    boolean stopConsuming(long now) {
        if (consuming && oneAtATime) {
            cancelBetweenMessages();
            return cancelling || !channel.held.isEmpty() || !isIdle(now);
        }
        if (consuming && policy.mayCancel()) {
            cancel();
            return true;
        }
        return false;
    }

    /** Takes one step toward a state in which the channel can be closed, whatever it holds. False once it is in one. */
    boolean prepareToHandBack() {
        if (!policy.returnsInTurn()) {
            if (consuming && policy.mayCancel()) {
                cancel();
                return true;
            }
            return false;
        }
        // Returned messages that the channel does not hold would come out ahead of those that it does.
        if (hasGathered
                || (consuming ? !oneAtATime : channel.held.isEmpty() || channel.held.size() >= policy.prefetch())) {
            return false;
        }
        hasGathered = true;
        widen();
        return true;
    }

    /** Until the ack of its one message has been sent, no other is on its way to be overtaken. */
    private void cancelBetweenMessages() {
        if (channel.held.isEmpty() && !channel.acks.isEmpty()) {
            cancel();
        }
    }

    private void widen() {
        int room = policy.prefetch() - Math.max(channel.held.size(), consuming ? size : 0);
        if (!consuming) {
            replacing = true;
            consume(room);
        } else if (policy.mayCancel()) {
            next = room;
            cancel();
        } else {
            replacing = true;
            beginConsumer(room);
            channel.effects.replaceActiveConsumer(room);
        }
    }

    private boolean isIdle(long now) {
        return timer.hasReached(EngineTimer.after(channel.lastActivity, IDLE), now);
    }

    private void consume(int deliveries) {
        beginConsumer(deliveries);
        channel.effects.consume(deliveries);
    }

    private void beginConsumer(int deliveries) {
        channel.sendAcks();
        channel.awaitsAnswer = true;
        channel.acks.window(deliveries);
        size = deliveries;
        carriedOver = channel.held.size();
        carriedUpTo = channel.lastTag;
        if (policy.checksTakeover()) {
            channel.takeover.consumerBegins();
        }
    }

    private void cancel() {
        channel.awaitsAnswer = true;
        cancelling = true;
        channel.effects.cancel();
    }
}
