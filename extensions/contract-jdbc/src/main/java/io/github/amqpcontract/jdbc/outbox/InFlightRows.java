package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The runs that a dispatcher holds, from their claim until they are settled. It publishes a run's next row only when
 * the last is confirmed, and no run waits for another. All but {@link #wake} belongs to the dispatcher's thread.
 */
final class InFlightRows {
    /** How long a finished run waits for others, so that they share a transaction. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** How long other rows may wait while suspects are tried alone. */
    private static final long ISOLATION_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Client client;
    private final BlockingQueue<Runnable> news = new LinkedBlockingQueue<>();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final Map<Long, RowSequence> held = new HashMap<>();
    private final Deque<RowSequence> suspects = new ArrayDeque<>();
    private final List<RowSequence> finished = new ArrayList<>();
    private long bytes;
    private int unanswered;
    private boolean winding;

    InFlightRows(Client client) {
        this.client = client;
    }

    void start(RowSequence run) {
        held.put(run.leasedId(), run);
        bytes += run.bytes;
        var unused = publish(run);
    }

    /** Takes in the broker's answers until there is something to settle, or for this long. */
    void await(long nanos) throws InterruptedException {
        long deadline = System.nanoTime() + nanos;
        for (Runnable next; (next = news.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) != null; ) {
            next.run();
            long now = System.nanoTime();
            if (woken.get() || !finished.isEmpty() || !suspects.isEmpty()) {
                deadline = now + Math.min(deadline - now, unanswered == 0 ? 0 : LINGER_NANOS);
            }
        }
        woken.set(false);
        isolateSuspects();
    }

    /** Cuts {@link #await} short. For any thread. */
    void wake() {
        if (!woken.getAndSet(true)) {
            news.add(() -> {});
        }
    }

    /** Publishes nothing further, and waits this long at most for the answers that are due. */
    void windDown(Duration patience) throws InterruptedException {
        winding = true;
        long deadline = System.nanoTime() + patience.toNanos();
        while (unanswered > 0 && deadline - System.nanoTime() > 0) {
            await(deadline - System.nanoTime());
        }
        finished.clear();
        finished.addAll(held.values());
    }

    List<RowSequence> finished() {
        return finished;
    }

    void forgetFinished() {
        for (RowSequence run : finished) {
            held.remove(run.leasedId());
            bytes -= run.bytes;
        }
        finished.clear();
    }

    /** The leased row of each run. */
    Set<Long> ids() {
        return held.keySet();
    }

    long bytes() {
        return bytes;
    }

    private CompletableFuture<?> publish(RowSequence run) {
        unanswered++;
        return send(run.current())
                .whenComplete((result, thrown) ->
                        news.add(() -> answered(run, thrown == null ? result : Result.defect(thrown))));
    }

    private CompletableFuture<? extends Result<?, ?>> send(ClaimedRow row) {
        try {
            return row.message() instanceof Result.Ok<Encoded, String> readable
                    ? client.publishAsync(readable.value())
                    : CompletableFuture.completedFuture(row.message());
        } catch (RuntimeException thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }

    private void answered(RowSequence run, Result<?, ?> result) {
        unanswered--;
        run.failure = RowFailure.of(result).orElse(null);
        if (run.failure == null && ++run.confirmed < run.rows.size() && !winding) {
            run.triedAlone = false;
            var unused = publish(run);
        } else if (run.failure != null && run.failure.blame() == RowFailure.Blame.UNKNOWN && !run.triedAlone) {
            suspects.add(run);
        } else {
            finished.add(run);
        }
    }

    /** Finds out whose refusal it was, by sending each again by itself. Those left over back off with no blame. */
    private void isolateSuspects() throws InterruptedException {
        long deadline = System.nanoTime() + ISOLATION_NANOS;
        for (RowSequence run; (run = suspects.poll()) != null; ) {
            long left = deadline - System.nanoTime();
            if (left <= 0 || winding) {
                finished.add(run);
                continue;
            }
            run.triedAlone = true;
            try {
                publish(run).get(left, TimeUnit.NANOSECONDS);
            } catch (ExecutionException | TimeoutException notYet) {
                // Its answer comes with the others.
            }
        }
    }
}
