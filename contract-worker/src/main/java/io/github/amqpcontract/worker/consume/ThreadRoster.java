package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one queue needs another thread. One starts at a time, and its first task starts the next, so quick handlers
 * need few. It is used under the engine's lock, and has no thread or clock itself, so the simulation runs it too.
 */
public final class ThreadRoster {
    /** After a refusal, {@link #shouldStart} has to be asked again this much later. */
    public static final Duration REFUSAL_DELAY = Duration.ofMillis(50);

    /** A task that has waited no longer than this has a thread on its way, even on a busy machine. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final long NEVER = Long.MAX_VALUE;

    /** The threads with no task that will ask for one, because they are starting or have just ended one. */
    private int coming;

    private int working;
    private int most = Integer.MAX_VALUE;

    private boolean starting;
    private boolean hasJustEnded;
    private long nextStart;
    private long wantedSince = NEVER;
    private @Nullable String refusal;

    /** For a queue whose tasks keep their threads only for a moment, so that a backlog is no reason for more. */
    void limitTo(int threads) {
        most = threads;
    }

    /** Asked after each event. A yes is answered by {@link #started} or {@link #refused}. */
    public boolean shouldStart(QueueEngine<?> engine, long now) {
        boolean starts = !hasJustEnded
                && !starting
                && engine.freeSlots() > coming
                && working + coming < most
                && now >= nextStart
                && engine.hasWork(now);
        hasJustEnded = false;
        starting |= starts;
        coming += starts ? 1 : 0;
        return starts;
    }

    public void started() {
        starting = false;
        refusal = null;
    }

    public void refused(String why, long now) {
        starting = false;
        refusal = why;
        nextStart = now + REFUSAL_DELAY.toNanos();
        coming = Math.max(0, coming - 1);
    }

    /** A thread asks for work. If it gets none, it has left. */
    public <M> @Nullable HandlerTask<M> take(QueueEngine<M> engine, Runnable interrupt, long now) {
        wantedSince = NEVER;
        HandlerTask<M> task = engine.take(interrupt, now);
        if (task == null) {
            left(engine, now);
        } else {
            arrived();
            working++;
        }
        return task;
    }

    /** A thread no longer works on the task that it took. */
    void taskLeft() {
        working = Math.max(0, working - 1);
    }

    /** A thread is done with its task. Its next event is to ask or to leave, so no other is started for what this one freed. */
    public void isComingBack() {
        coming++;
        hasJustEnded = true;
    }

    /** A thread takes no more work. */
    public void left(QueueEngine<?> engine, long now) {
        arrived();
        if (!engine.hasWork(now)) {
            engine.caughtUp(now);
        }
    }

    private void arrived() {
        coming = Math.max(0, coming - 1);
        hasJustEnded = false;
    }

    /** After an Error, a thread that was expected may never come. One too many finds no task, which is harmless. */
    public void recount() {
        coming = 0;
        working = 0;
        starting = false;
        hasJustEnded = false;
    }

    /** Whether a task could begin at an earlier call, some time ago, and no thread has asked for it since. */
    public boolean isLate(QueueEngine<?> engine, long now) {
        wantedSince = engine.hasWork(now) ? Math.min(wantedSince, now) : NEVER;
        return wantedSince <= now - PATIENCE.toNanos();
    }

    /** Why the latest thread was refused, unless one has started since. */
    public @Nullable String refusal() {
        return refusal;
    }
}
