package io.github.amqpcontract.worker.consume;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.EngineEffects;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.handle.Thrown;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives one queue's engine its lock, its clock and its timer. Any thread may bring an event. The effects that it causes are
 * collected under the lock, which is this object's monitor, and carried out after it.
 */
final class EngineShell {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final long RECOVERY_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    interface Event {
        void apply(QueueEngine<ReceivedMessage> engine, long now);
    }

    /** Only during an event or a question. */
    final ThreadRoster roster = new ThreadRoster();

    private final Queue queue;
    private final Runnable healthChanged;
    private final long origin = System.nanoTime();
    private final QueueEngine<ReceivedMessage> engine;

    private @Nullable List<Runnable> quick;
    private @Nullable List<Runnable> blocking;
    private @Nullable Future<?> timer;
    private Runnable threadStart = () -> {};
    private int waiters;
    private volatile boolean dismissed;
    private volatile @Nullable String failedRecovery;

    /** How many nanoseconds a test has put the clocks ahead. */
    private volatile long skipped;

    EngineShell(
            Queue queue,
            ConsumePolicy policy,
            Runnable healthChanged,
            Function<EngineShell, EngineEffects<ReceivedMessage>> effects) {
        this.queue = queue;
        this.healthChanged = healthChanged;
        this.engine = new QueueEngine<>(
                policy, effects.apply(this), () -> ThreadLocalRandom.current().nextDouble());
    }

    /** Before the first event: how to start a thread, which then tells the {@link #roster}. */
    void startThreadsWith(Runnable start) {
        threadStart = start;
    }

    /** For a thread that other queues depend on: effects that may block go to a thread of their own. */
    void tell(Event event) {
        recoverFrom(apply(event, false));
    }

    /** For a thread that works for this queue alone, which carries out all effects itself. */
    void tellAndCarryOut(Event event) {
        recoverFrom(apply(event, true));
    }

    <R extends @Nullable Object> R ask(Function<QueueEngine<ReceivedMessage>, R> question) {
        synchronized (this) {
            return question.apply(engine);
        }
    }

    /** The condition is tested under the lock, after each event. */
    @CanIgnoreReturnValue
    boolean await(Predicate<QueueEngine<ReceivedMessage>> condition, Deadline deadline) {
        synchronized (this) {
            waiters++;
            try {
                return deadline.await(this, () -> condition.test(engine));
            } finally {
                waiters--;
            }
        }
    }

    /** During an event: an effect that neither blocks nor runs users' code. */
    void afterEvent(Runnable effect) {
        quick = quick == null ? new ArrayList<>(2) : quick;
        quick.add(effect);
    }

    /** During an event: an effect that may. */
    void afterEventMayBlock(Runnable effect) {
        blockingEffects().add(effect);
    }

    /** The same, for one that should not wait for the others. */
    void afterEventFirst(Runnable effect) {
        blockingEffects().add(0, effect);
    }

    private List<Runnable> blockingEffects() {
        blocking = blocking == null ? new ArrayList<>(2) : blocking;
        return blocking;
    }

    /** During an event: whether it has left anything to be done after it. */
    boolean hasEffects() {
        return quick != null || blocking != null;
    }

    /** During an event. */
    void setTimer(long at) {
        cancelTimer();
        timer = dismissed ? null : Threads.after(at - now(), () -> tell(QueueEngine::timerFired));
    }

    /** Once the engine has stopped, so that nothing of it keeps the timer's thread alive. */
    void dismiss() {
        dismissed = true;
        cancelTimer();
    }

    private void cancelTimer() {
        synchronized (this) {
            if (timer != null) {
                timer.cancel(false);
                timer = null;
            }
        }
    }

    /** An Error has struck one of this queue's steps, which may have left the engine waiting for an answer. */
    void recoverFrom(@Nullable Throwable error) {
        while (error != null && !recoverNowOrLater(error)) {
            LockSupport.parkNanos(RECOVERY_PAUSE_NANOS);
        }
    }

    /** This may be the shared timer's thread, so it waits only if there is not even memory to arrange another try. */
    private boolean recoverNowOrLater(Throwable error) {
        try {
            String why = "a step failed: " + Thrown.describe(error);
            Throwable failure = apply(
                    (engine, now) -> {
                        roster.recount();
                        engine.recover(why, now);
                    },
                    false);
            boolean failedBefore = failedRecovery != null;
            failedRecovery = failure == null ? null : why + ", and so did its recovery: " + Thrown.describe(failure);
            if (failure == null) {
                LOG.error("A step failed on {}, so its messages go back and it is subscribed again", queue, error);
            } else if (!dismissed) {
                Threads.after(RECOVERY_PAUSE_NANOS, () -> recoverFrom(error));
            }
            if (failure != null && !failedBefore) {
                LOG.error("Cannot recover {} after {}; trying again", queue, Thrown.describe(error), failure);
            }
            healthChanged.run();
            return true;
        } catch (OutOfMemoryError stillShort) {
            return false;
        }
    }

    /** Why the engine cannot go on, while its recovery fails. */
    @Nullable
    String failedRecovery() {
        return failedRecovery;
    }

    long now() {
        return System.nanoTime() - origin + skipped;
    }

    /** The time of day, in epoch milliseconds, by which retries fall due. */
    long wallMillis() {
        return System.currentTimeMillis() + TimeUnit.NANOSECONDS.toMillis(skipped);
    }

    /** For a test: both clocks are this far ahead from now on. */
    void skipTo(Duration ahead) {
        skipped = ahead.toNanos();
    }

    /** Gives what was thrown, if anything was. */
    private @Nullable Throwable apply(Event event, boolean mayBlock) {
        Throwable failure = null;
        List<Runnable> quickEffects;
        List<Runnable> blockingEffects;
        synchronized (this) {
            try {
                long now = now();
                event.apply(engine, now);
                if (roster.shouldStart(engine, now)) {
                    afterEvent(threadStart);
                }
            } catch (Throwable thrown) {
                failure = thrown;
            }
            quickEffects = quick;
            blockingEffects = blocking;
            quick = null;
            blocking = null;
            if (waiters > 0) {
                notifyAll();
            }
        }
        failure = runAll(quickEffects, failure);
        if (mayBlock || blockingEffects == null) {
            return runAll(blockingEffects, failure);
        }
        try {
            Threads.BACKGROUND.execute(() -> recoverFrom(runAll(blockingEffects, null)));
            return failure;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    private static @Nullable Throwable runAll(@Nullable List<Runnable> effects, @Nullable Throwable earlier) {
        Throwable failure = earlier;
        for (int i = 0; effects != null && i < effects.size(); i++) {
            try {
                effects.get(i).run();
            } catch (Throwable thrown) {
                failure = thrown;
            }
        }
        return failure;
    }
}
