package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import java.util.List;

/**
 * One piece of work that the engine has given to a thread: finding some deliveries' keys, or one attempt at a delivery or at
 * a batch of them.
 *
 * @param <M> the message
 */
public final class HandlerTask<M> {
    /** In the order of their arrival. */
    final List<InFlightDelivery<M>> deliveries;

    final Runnable interrupt;
    private final boolean findsKeys;
    private final int[] attempts;
    private final Caution caution;

    long deadline = Times.NEVER;
    AttemptOutcome timedOut = AttemptOutcome.HANDLED;

    /** The engine has taken its deliveries back, and ignores whatever it returns. */
    boolean abandoned;

    /** Whether it has a start of the gate's that its handler has yet to use. */
    boolean holdsStart;

    /** Whether it is the try that an open breaker allows. */
    boolean probes;

    /** Whether its handler has begun, which only a gate that watches handlers hears. */
    boolean begun;

    HandlerTask(List<InFlightDelivery<M>> deliveries, boolean findsKeys, Runnable interrupt) {
        this.deliveries = deliveries;
        this.findsKeys = findsKeys;
        this.interrupt = interrupt;
        this.attempts = new int[deliveries.size()];
        Caution most = Caution.NONE;
        for (int i = 0; i < attempts.length; i++) {
            InFlightDelivery<M> delivery = deliveries.get(i);
            attempts[i] = delivery.attempt;
            most = delivery.caution.compareTo(most) > 0 ? delivery.caution : most;
        }
        this.caution = most;
    }

    public int size() {
        return attempts.length;
    }

    public M message(int index) {
        return deliveries.get(index).message();
    }

    public int attempt(int index) {
        return attempts[index];
    }

    public boolean findsKeys() {
        return findsKeys;
    }

    /** The most that any of its deliveries calls for. */
    public Caution caution() {
        return caution;
    }

    /** The deliveries whose tries are noted. */
    public List<InFlightDelivery<M>> noted() {
        return deliveries.stream().filter(each -> each.caution.isNoted()).toList();
    }

    /** Only between events, or once the task's end has been reported. */
    public boolean isAbandoned() {
        return abandoned;
    }
}
