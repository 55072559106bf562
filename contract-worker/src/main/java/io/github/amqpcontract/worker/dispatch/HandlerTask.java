package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;

/**
 * One piece of work that the engine has given to a thread: finding a delivery's key, or one attempt at it.
 *
 * @param <M> the message
 */
public final class HandlerTask<M> {
    final InFlightDelivery<M> delivery;
    final Runnable interrupt;
    private final boolean findsKey;
    private final int attempt;

    long deadline = Long.MAX_VALUE;
    AttemptOutcome timedOut = AttemptOutcome.HANDLED;

    /** The engine has taken its delivery back, and ignores whatever it returns. */
    boolean abandoned;

    HandlerTask(InFlightDelivery<M> delivery, boolean findsKey, Runnable interrupt) {
        this.delivery = delivery;
        this.findsKey = findsKey;
        this.attempt = delivery.attempt;
        this.interrupt = interrupt;
    }

    public M message() {
        return delivery.message();
    }

    public boolean findsKey() {
        return findsKey;
    }

    /** Settled once the task's end has been reported. */
    public boolean isAbandoned() {
        return abandoned;
    }

    public int attempt() {
        return attempt;
    }
}
