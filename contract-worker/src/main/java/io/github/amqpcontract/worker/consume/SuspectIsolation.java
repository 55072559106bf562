package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.connection.Deadline;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a message that may kill the process apart from the other handlers of all its workers, so that a crash is blamed on
 * the right one. Suspects run one at a time. Other handlers make way only for a few seconds, because one of them
 * may never end, and a suspect may be waiting for one, as for an RPC's. Thread-safe: the monitor guards the suspects' turns.
 */
final class SuspectIsolation {
    static final SuspectIsolation PROCESS = new SuspectIsolation(Duration.ofSeconds(2), Duration.ofSeconds(5));

    /** No suspect keeps the turn from others, or waits for it, for longer than this. Its queue may be waiting behind it. */
    private static final Duration LONGEST_TURN = Duration.ofMinutes(1);

    /** A queue keeps the turn between its suspects, so that they all finish before another queue's can crash on them. */
    private static final Duration BETWEEN_TURNS = Duration.ofMillis(250);

    /** Were another handler to kill the process at once, the note of a try that has just ended would stay against it. */
    private static final Duration FOR_THE_LAST_NOTE = Duration.ofMillis(50);

    private final Duration forOthersToEnd;
    private final Duration othersWait;
    private final AtomicInteger others = new AtomicInteger();
    private volatile @Nullable Deadline aloneUntil;

    /** How many handlers the last suspect waited for in vain. The next one does not wait for that many. */
    private int stragglers;

    private @Nullable Object turn;
    private @Nullable Object lastQueue;
    private Deadline turnEnds = Deadline.in(Duration.ZERO);

    SuspectIsolation(Duration forOthersToEnd, Duration othersWait) {
        this.forOthersToEnd = forOthersToEnd;
        this.othersWait = othersWait;
    }

    /** Before any task that is no suspect's. {@link #leave} must follow. An interrupt ends the wait, and stays set. */
    void enter() {
        others.incrementAndGet();
        if (aloneUntil != null) {
            leave();
            awaitEndOfAlone();
        }
    }

    @SuppressWarnings("ReferenceEquality") // each suspect has a deadline of its own
    private synchronized void awaitEndOfAlone() {
        Deadline patience = Deadline.in(othersWait);
        for (Deadline until = aloneUntil; until != null && !until.hasPassed(); until = aloneUntil) {
            Deadline awaited = until;
            if (!until.orEarlier(patience).await(this, () -> aloneUntil != awaited)) {
                break;
            }
        }
        Deadline last = aloneUntil;
        aloneUntil = last == null || last.hasPassed() ? null : last;
        others.incrementAndGet();
    }

    void leave() {
        others.decrementAndGet();
        if (aloneUntil != null) {
            synchronized (this) {
                notifyAll();
            }
        }
    }

    /** Waits for the turn, which {@link #endTurn} gives up. An interrupt ends the wait without it, and stays set. */
    @SuppressWarnings("ReferenceEquality") // the queue is a token
    synchronized void takeTurn(Object message, Object queue, boolean alone) {
        Deadline patience = Deadline.in(LONGEST_TURN);
        while (!turnEnds.orEarlier(patience).hasPassed() && (turn != null || lastQueue != queue)) {
            Deadline awaited = turnEnds;
            awaited.orEarlier(patience).await(this, () -> turnEnds != awaited);
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
        }
        turn = message;
        lastQueue = queue;
        turnEnds = Deadline.in(LONGEST_TURN);
        aloneUntil = alone ? Deadline.in(othersWait) : null;
        if (alone) {
            Deadline.in(forOthersToEnd).await(this, () -> others.get() <= stragglers);
            stragglers = others.get();
        }
    }

    /** Does nothing unless the message has the turn. */
    @SuppressWarnings("ReferenceEquality") // the message is a token
    synchronized void endTurn(Object message) {
        if (turn == message) {
            turn = null;
            aloneUntil = aloneUntil == null ? null : Deadline.in(FOR_THE_LAST_NOTE);
            turnEnds = Deadline.in(BETWEEN_TURNS);
            notifyAll();
        }
    }
}
