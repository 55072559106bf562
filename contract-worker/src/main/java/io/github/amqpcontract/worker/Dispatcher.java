package io.github.amqpcontract.worker;

import io.github.amqpcontract.client.connection.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a queue's deliveries runs next, and on which thread. It outlives channels, so that concurrency and order
 * hold across a reconnect. The monitor guards all state, and is never held while users' code runs, but for a key's
 * {@code hashCode} and {@code equals}.
 */
final class Dispatcher {
    /** What is done with jobs. */
    interface Work {
        /** Finds a job's key. Called for one job at a time, in queue order. */
        void sort(Job job);

        /** Makes one attempt. False if this thread was abandoned meanwhile, and so has lost its slot. */
        boolean attempt(Job job);

        /** A thread has run out of work. */
        void idle();
    }

    private final QueuePlan plan;
    private final Crew crew;
    private final Work work;

    private final ArrayDeque<Job> unsorted = new ArrayDeque<>();
    private final ArrayDeque<Job> ready = new ArrayDeque<>();

    /** For each key with a job under way, the jobs behind that one. */
    private final Map<Object, ArrayDeque<Job>> behind = new HashMap<>();

    private final Map<Job, Future<?>> resting = new HashMap<>();
    private final Map<Job, Thread> running = new HashMap<>();
    private boolean sorting;
    private boolean starting;
    private boolean watched;
    private int slots;
    private int jobs;
    private volatile int abandoned;

    Dispatcher(QueuePlan plan, Crew crew, Work work) {
        this.plan = plan;
        this.crew = crew;
        this.work = work;
    }

    synchronized void add(Job job) {
        if (!job.feed.isServing()) {
            return;
        }
        jobs++;
        if (!plan.ordered()) {
            ready.add(job);
            fill();
        } else if (unsorted.add(job) && !sorting) {
            sorting = true;
            crew.threads.execute(this::sortAll);
        }
    }

    /** The job is over: settled, or left to go back with its channel. */
    synchronized void release(Job job) {
        forget(job);
        fill();
    }

    /** The job runs again after a while. It keeps its key's turn, but not its thread. */
    synchronized void rest(Job job, Duration delay) {
        if (job.feed.isServing()) {
            resting.put(job, Threads.after(TimeUnit.NANOSECONDS.convert(delay), () -> wake(job)));
        } else {
            release(job);
        }
    }

    /** Lets go of the waiting jobs whose feed no longer serves. */
    synchronized void sweep() {
        for (Job job : List.copyOf(resting.keySet())) {
            if (!job.feed.isServing()) {
                Objects.requireNonNull(resting.remove(job)).cancel(false);
                forget(job);
            }
        }
        // A feed's jobs all come before the next feed's, and forgetting one puts its follower at the head.
        while (!ready.isEmpty() && !ready.element().feed.isServing()) {
            forget(ready.remove());
        }
        fill();
    }

    synchronized void handlerBegins(Job job) {
        running.put(job, Thread.currentThread());
    }

    /** False if the handler was abandoned. No interrupt of ours can reach the thread after this. */
    synchronized boolean handlerEnds(Job job) {
        if (running.remove(job, Thread.currentThread())) {
            return true;
        }
        abandoned = abandoned - 1;
        fill();
        return false;
    }

    /** Takes the job and the slot from a handler, unless that has just ended. */
    synchronized boolean abandon(Job job, Thread thread, AtomicBoolean ended) {
        if (ended.get() || !running.remove(job, thread)) {
            return false;
        }
        thread.interrupt();
        abandoned = abandoned + 1;
        slots--;
        fill();
        return true;
    }

    synchronized void interruptHandlers() {
        running.values().forEach(Thread::interrupt);
    }

    int abandoned() {
        return abandoned;
    }

    /** If it is not, the supervisor is woken once it is. */
    synchronized boolean isIdle() {
        watched = jobs > 0;
        return jobs == 0;
    }

    private synchronized void wake(Job job) {
        if (resting.remove(job) != null) {
            ready.addFirst(job);
            fill();
        }
    }

    private void forget(Job job) {
        if (job.key != null) {
            Job next = Objects.requireNonNull(behind.get(job.key)).poll();
            if (next == null) {
                behind.remove(job.key);
            } else if (next.feed.isServing()) {
                ready.addLast(next);
            } else {
                ready.addFirst(next);
            }
        }
        if (--jobs == 0 && watched) {
            watched = false;
            crew.wakeSupervisor();
        }
    }

    private void sortAll() {
        for (Job job = nextToSort(null); job != null; job = nextToSort(job)) {
            work.sort(job);
        }
    }

    private synchronized @Nullable Job nextToSort(@Nullable Job sorted) {
        if (sorted != null) {
            ArrayDeque<Job> followers = sorted.key == null ? null : behind.putIfAbsent(sorted.key, new ArrayDeque<>(1));
            (followers == null ? ready : followers).add(sorted);
            fill();
        }
        sorting = !unsorted.isEmpty();
        return unsorted.poll();
    }

    /** Starts one thread at a time, each starting the next: quick handlers then need few. */
    private void fill() {
        if (!starting && !ready.isEmpty() && slots < plan.concurrency() && abandoned < plan.maxAbandoned()) {
            starting = true;
            slots++;
            crew.startHandlerThread(this::run);
        }
    }

    private void run() {
        for (Job job = take(true); job != null; job = take(false)) {
            if (!work.attempt(job)) {
                return;
            }
        }
        work.idle();
    }

    /** Gives up the slot if there is nothing to run. The user's executor is shared, so a task there runs one job. */
    private synchronized @Nullable Job take(boolean first) {
        starting &= !first;
        while (!ready.isEmpty() && !ready.element().feed.isServing()) {
            forget(ready.remove());
        }
        boolean mayRun = abandoned < plan.maxAbandoned() && (first || !crew.hasUsersExecutor());
        Job job = mayRun ? ready.poll() : null;
        slots -= job == null ? 1 : 0;
        fill();
        return job;
    }
}
