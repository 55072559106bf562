package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.CrashTally;
import io.github.amqpcontract.worker.settle.Decision;
import org.jspecify.annotations.Nullable;

/**
 * One delivery, from its arrival until it is settled or handed back. Only the engine changes it.
 *
 * @param <M> the message
 */
public final class InFlightDelivery<M> {
    public enum Stage {
        /** In its channel's line, until the crash notes have been read and its key has been found. */
        ARRIVING,
        /** An earlier delivery has its key's turn. */
        BEHIND_KEY,
        READY,
        /** A thread is finding its key or running its handler. */
        RUNNING,
        /** Until its next try. */
        DELAYED,
        /** It has failed for good, unless the breaker is about to open and blame an outage. */
        DOUBTED,
        /** Its copy, its reply or its offset is on the way. */
        SETTLING,
        /** Until its copy is published again. */
        COPY_DELAYED,
        GONE;

        boolean isBusy() {
            return this == RUNNING || this == SETTLING;
        }
    }

    private final M message;
    final long tag;
    final int returns;

    /** The channel that delivered it, which is the only one on which it may be settled. */
    @SuppressWarnings("NullAway.Init") // set as it arrives
    ChannelState<M> channel;

    Stage stage = Stage.ARRIVING;
    int attempt;
    long arrivedAt;
    long wakeAt;
    int publishFailures;
    Decision decision = Decision.ACK;
    AttemptOutcome outcome = AttemptOutcome.HANDLED;

    /** How many of its latest tries in a row were postponed, and when the first of them was. */
    int postponements;

    long postponedSince;

    /** After a refusal, no renewal is tried before this time. */
    long renewableAt;

    /** Whether it was refused room, and none has been made since. */
    boolean lacksRoom;

    /** The outage that holds it up, as the end of a sentence about the message. */
    @Nullable
    String heldUpBy;

    /** Deliveries with equal keys run one after the other. With none it runs in any order. */
    @Nullable
    Object key;

    /** Deliveries with the same one may share a batch. With none it runs alone. */
    @Nullable
    Object batchHandler;

    /** Deliveries with the same one are one half of a batch that failed, and run together next. */
    @Nullable
    Object half;

    /** The breaker's run of failures during which it last failed. */
    CircuitBreaker.@Nullable Streak failedIn;

    /** Through how many of the breaker's outages it has failed. */
    int outages;

    /** How many of its returns this process knows to be no fault of the message. */
    int explainedReturns;

    Caution caution;
    CrashTally tally = CrashTally.NONE;

    /**
     * @param attempt from 1
     * @param returns how often the broker has taken this copy back, which on a classic queue is at most 1
     * @param marked whether it is the renewal of a message that was being watched for crashes
     */
    public InFlightDelivery(M message, long tag, int attempt, int returns, boolean marked) {
        this.message = message;
        this.tag = tag;
        this.attempt = attempt;
        this.returns = returns;
        this.caution = marked ? Caution.UNKNOWN : Caution.NONE;
    }

    /** Lets it share a batch with the deliveries that are given this very object. Only before it is delivered. */
    public void batchWith(@Nullable Object handler) {
        batchHandler = handler;
    }

    public M message() {
        return message;
    }

    public int attempt() {
        return attempt;
    }

    public int returns() {
        return returns;
    }

    public Caution caution() {
        return caution;
    }

    public CrashTally tally() {
        return tally;
    }

    /** What was decided after its latest attempt. */
    public Decision decision() {
        return decision;
    }

    /** How its latest attempt ended. */
    public AttemptOutcome outcome() {
        return outcome;
    }

    EngineSnapshot.Held<M> snapshot() {
        return new EngineSnapshot.Held<>(
                message, tag, stage, caution, wakeAt, postponements, lacksRoom, publishFailures > 0, heldUpBy);
    }

    int unexplainedReturns() {
        return returns - explainedReturns;
    }
}
