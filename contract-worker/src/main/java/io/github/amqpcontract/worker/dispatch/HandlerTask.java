package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.List;

/**
 * One piece of work that the engine has given to a thread: finding a delivery's key, or one attempt at a delivery or at a
 * batch of them.
 *
 * @param <M> the message
 */
public final class HandlerTask<M> {
    /** In the order of their arrival. */
    final List<InFlightDelivery<M>> deliveries;

    final Runnable interrupt;

    private final boolean findsKey;
    private final int[] attempts;

    long deadline = Long.MAX_VALUE;
    AttemptOutcome timedOut = AttemptOutcome.HANDLED;

    /** The engine has taken its deliveries back, and ignores whatever it returns. */
    boolean abandoned;

    // The start gate's marks.
    boolean admitted;
    boolean probes;
    boolean begun;

    HandlerTask(List<InFlightDelivery<M>> deliveries, boolean findsKey, Runnable interrupt) {
        this.deliveries = deliveries;
        this.findsKey = findsKey;
        this.interrupt = interrupt;
        this.attempts = new int[deliveries.size()];
        for (int i = 0; i < attempts.length; i++) {
            attempts[i] = deliveries.get(i).attempt;
        }
    }

    /** More than one only for a batch. */
    public int size() {
        return attempts.length;
    }

    public M message(int index) {
        return deliveries.get(index).message();
    }

    public int attempt(int index) {
        return attempts[index];
    }

    /** The first message. */
    public M message() {
        return message(0);
    }

    /** The first message's attempt. */
    public int attempt() {
        return attempt(0);
    }

    public boolean findsKey() {
        return findsKey;
    }

    /** Settled once the task's end has been reported. */
    public boolean isAbandoned() {
        return abandoned;
    }
}
