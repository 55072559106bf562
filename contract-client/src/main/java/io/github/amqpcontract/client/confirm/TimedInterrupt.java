package io.github.amqpcontract.client.confirm;

import io.github.amqpcontract.client.connection.Threads;
import java.util.concurrent.Future;

/** Interrupts the thread that made it, unless that cancels it in time. The monitor guards its state. */
public final class TimedInterrupt {
    private final Thread thread = Thread.currentThread();
    private final Future<?> timer;
    private boolean cancelled;
    private boolean fired;

    public TimedInterrupt(long nanos) {
        this.timer = Threads.after(nanos, this::fire);
    }

    /** For the thread that made it. Says whether the interrupt came, and if so clears it. None comes afterwards. */
    public synchronized boolean cancel() {
        cancelled = true;
        timer.cancel(false);
        if (fired) {
            Thread.interrupted();
        }
        return fired;
    }

    private synchronized void fire() {
        if (!cancelled) {
            fired = true;
            thread.interrupt();
        }
    }
}
