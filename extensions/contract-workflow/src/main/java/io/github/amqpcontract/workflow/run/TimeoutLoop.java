package io.github.amqpcontract.workflow.run;

import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.TaskSchedule;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread looks for timeouts that are due and prunes ended instances. A few others fire the timeouts, so a slow one
 * holds up no other. Looking locks nothing: the lock that each firing takes is what keeps runners apart. No thread is
 * ever interrupted, because that closes an embedded database's files. Thread-safe.
 */
public final class TimeoutLoop {
    private static final Logger LOG = LoggerFactory.getLogger(TimeoutLoop.class);
    private static final int FIRED_AT_ONCE = 4;
    private static final int READ_AT_ONCE = 500;
    private static final Duration AFTER_FAILURE = Duration.ofMillis(500);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    private final RunnerParts<?> parts;
    private final TimeoutSteps<?> steps;
    private final Duration pollInterval;
    private final TaskSchedule pruning;
    private final TaskSchedule outboxLooks = new TaskSchedule(DispatcherWatch.PATIENCE);
    private final DispatcherWatch dispatchers;
    private final Thread looking;
    private final ExecutorService firing;
    private final Semaphore freeThreads = new Semaphore(FIRED_AT_ONCE);
    private final Set<String> beingFired = ConcurrentHashMap.newKeySet();
    private final Semaphore wakings = new Semaphore(0);

    /** Whether a timeout has been dealt with since the last look. */
    private final AtomicBoolean progress = new AtomicBoolean();

    /** What last failed, until a timeout is dealt with or none is due. */
    private final AtomicReference<@Nullable Throwable> trouble = new AtomicReference<>();

    /** The revisions of the instances that were due at the last look. Only for the looking thread. */
    private Map<String, Long> dueBefore = Map.of();

    private volatile boolean stopping;

    public TimeoutLoop(RunnerParts<?> parts, DataSource dataSource, Duration pollInterval, Duration keepEnded) {
        this.parts = parts;
        this.steps = new TimeoutSteps<>(parts, dataSource);
        this.pollInterval = pollInterval;
        this.pruning = new TaskSchedule(keepEnded);
        this.dispatchers = new DispatcherWatch(parts.workflow());
        this.looking = new Thread(this::run, "amqp-workflow-timeouts");
        this.firing = Executors.newCachedThreadPool(task -> {
            Thread thread = new Thread(task, "amqp-workflow-timeout");
            thread.setDaemon(true);
            return thread;
        });
        looking.setDaemon(false);
    }

    public void start() {
        looking.start();
    }

    /** Looks now, not at the next poll. */
    public void wake() {
        wakings.release();
    }

    public Health health() {
        Throwable failure = trouble.get();
        if (stopping) {
            return Health.of(Health.State.CLOSED, null);
        }
        return failure == null
                ? dispatchers.health()
                : Health.of(Health.State.RECOVERING, "the database failed: " + StoredText.line(failure));
    }

    /** Begins no further timeout, and waits for those that have begun. */
    public void stop() {
        stopping = true;
        wake();
        try {
            long deadline = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
            looking.join(CLOSE_TIMEOUT.toMillis());
            var unused = firing.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (!stopping) {
            try {
                if (!tryRound()) {
                    Duration rest = trouble.get() == null ? pollInterval : AFTER_FAILURE;
                    var unused = wakings.tryAcquire(TimeUnit.NANOSECONDS.convert(rest), TimeUnit.NANOSECONDS);
                    wakings.drainPermits();
                }
            } catch (InterruptedException ignored) {
                // Only stop() ends the loop.
            }
        }
        firing.shutdown();
    }

    /** True if there may be more to do at once. */
    private boolean tryRound() throws InterruptedException {
        try {
            Map<String, Long> due = steps.transact(sql -> parts.rows().due(sql, READ_AT_ONCE));
            if (due.isEmpty()) {
                trouble.set(null);
            }
            for (Map.Entry<String, Long> row : due.entrySet()) {
                // While messages queue for an instance's lock it is never free, so the timeout has to queue with them.
                boolean busy = !row.getValue().equals(dueBefore.getOrDefault(row.getKey(), row.getValue()));
                if (!beingFired.contains(row.getKey()) && !fireInBackground(row.getKey(), busy)) {
                    return false;
                }
            }
            dueBefore = due;
            if (outboxLooks.take()) {
                var unused = steps.transact(dispatchers::look);
            }
            boolean moreToPrune =
                    pruning.take() && steps.transact(sql -> parts.rows().prune(sql, READ_AT_ONCE)) == READ_AT_ONCE;
            if (moreToPrune) {
                pruning.unfinished();
            }
            return (progress.getAndSet(false) && due.size() == READ_AT_ONCE) || moreToPrune;
        } catch (SQLException | RuntimeException | Error failure) {
            failed(failure);
            return false;
        }
    }

    /** Waits for a free thread. False if the loop is stopping. */
    private boolean fireInBackground(String key, boolean waits) throws InterruptedException {
        while (!stopping) {
            if (freeThreads.tryAcquire(AFTER_FAILURE.toNanos(), TimeUnit.NANOSECONDS)) {
                beingFired.add(key);
                try {
                    firing.execute(() -> fire(key, waits));
                } catch (RuntimeException | Error noThread) {
                    release(key);
                    throw noThread;
                }
                return true;
            }
        }
        return false;
    }

    private void fire(String key, boolean waits) {
        try {
            if (steps.fire(key, waits)) {
                progress.set(true);
                trouble.set(null);
            }
        } catch (SQLException | RuntimeException | Error failure) {
            failed(failure);
        } finally {
            release(key);
        }
    }

    private void release(String key) {
        beingFired.remove(key);
        freeThreads.release();
    }

    private void failed(Throwable failure) {
        if (trouble.getAndSet(failure) == null && !stopping) {
            LOG.warn(
                    "The timeouts of {} wait until the database works again: {}",
                    parts.workflow(),
                    StoredText.line(failure));
        }
    }
}
