package io.github.amqpcontract.worker.dispatch;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The threads that work for one queue, and their tasks. It outlives channels, so concurrency holds across a reconnect. */
final class HandlerSlots<M> {
    private static final Duration REFUSAL_DELAY = Duration.ofMillis(50);

    private final int concurrency;
    private final int maxAbandoned;
    final Set<HandlerTask<M>> tasks = new LinkedHashSet<>();

    /** Those that have a task, are starting, or will come back for another. Abandoned ones are not among them. */
    private int threads;

    private boolean starting;
    private int abandoned;
    private long nextStart;
    private @Nullable String refusal;

    HandlerSlots(int concurrency, int maxAbandoned) {
        this.concurrency = concurrency;
        this.maxAbandoned = maxAbandoned;
    }

    int abandoned() {
        return abandoned;
    }

    boolean isAtAbandonedBound() {
        return abandoned >= maxAbandoned;
    }

    boolean isStarting() {
        return starting;
    }

    /** Why the latest thread was refused, unless one has started since. */
    @Nullable
    String refusal() {
        return refusal;
    }

    boolean hasFreeSlot() {
        return tasks.size() < concurrency && !isAtAbandonedBound();
    }

    /** One thread starts at a time, and its first task starts the next. Quick handlers then need few. */
    boolean mayStartThread(long now) {
        return !starting && threads < concurrency && hasFreeSlot() && now >= nextStart;
    }

    long nextStart() {
        return nextStart;
    }

    void threadStarting() {
        starting = true;
        threads++;
    }

    void threadStarted() {
        starting = false;
        refusal = null;
    }

    void threadRefused(String why, long now) {
        starting = false;
        refusal = why;
        nextStart = Times.after(now, REFUSAL_DELAY);
        threadLeft();
    }

    void threadLeft() {
        threads = Math.max(threads - 1, tasks.size());
    }

    /** After an Error in the shell, a thread that was asked for may never come. */
    void recount() {
        starting = false;
        threads = tasks.size();
    }

    /** Takes the slot from a task, whose thread no longer counts. */
    void abandon(HandlerTask<M> task) {
        tasks.remove(task);
        task.abandoned = true;
        abandoned++;
        threadLeft();
        task.interrupt.run();
    }

    void ended(HandlerTask<M> task) {
        if (task.abandoned) {
            abandoned--;
        } else {
            tasks.remove(task);
        }
    }
}
