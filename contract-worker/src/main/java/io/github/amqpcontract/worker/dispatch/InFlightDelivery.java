package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Decision;
import org.jspecify.annotations.Nullable;

/**
 * One delivery, from its arrival until it is settled or handed back. Only the engine changes it.
 *
 * @param <M> the message
 */
public final class InFlightDelivery<M> {
    enum Stage {
        /** For its key, its turn, or the time of its next attempt. */
        WAITING,
        /** A thread is finding its key or running its handler. */
        RUNNING,
        /** Its copy, its reply or its offset is on the way, or is about to be. */
        SETTLING,
        GONE
    }

    private final M message;
    final long tag;
    final int returns;
    final long workingBytes;

    /** The channel that delivered it, which is the only one on which it may be settled. */
    @Nullable
    ChannelState<M> channel;

    Stage stage = Stage.WAITING;
    int attempt;
    int postponements;
    int publishFailures;
    long arrivedAt;
    long wakeAt;
    boolean hasMemory;
    boolean heldByOutage;
    boolean renewalRefused;

    /** Whether it is settled, and keeps its key's turn until the listeners have been told. */
    boolean awaitsReport;

    /** Whether it may be what has been killing workers. */
    boolean suspect;

    /** Deliveries with equal keys run one after the other. With none it runs in any order. */
    @Nullable
    Object key;

    /** Deliveries with the same one may share a batch. With none it runs alone. */
    @Nullable
    Object batchHandler;

    /** Deliveries with the same one are one half of a batch that failed, and run together next. */
    @Nullable
    Object half;

    Decision decision = Decision.ACK;
    AttemptOutcome outcome = AttemptOutcome.HANDLED;

    /**
     * @param attempt from 1
     * @param returns how often the broker has taken this copy back
     * @param suspect whether it is the renewal of a message that may have been killing workers
     * @param workingBytes the memory to reserve while it is decoded, handled or copied; 0 if it is too small to matter
     */
    public InFlightDelivery(M message, long tag, int attempt, int returns, boolean suspect, long workingBytes) {
        this.message = message;
        this.tag = tag;
        this.attempt = attempt;
        this.returns = returns;
        this.suspect = suspect;
        this.workingBytes = workingBytes;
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

    public boolean isSuspect() {
        return suspect;
    }

    /** What was decided after its latest attempt. */
    public Decision decision() {
        return decision;
    }

    /** How its latest attempt ended. */
    public AttemptOutcome outcome() {
        return outcome;
    }
}
