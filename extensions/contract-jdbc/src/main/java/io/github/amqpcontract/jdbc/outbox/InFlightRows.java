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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The sequences that a dispatcher holds, from their claim until they are settled. It publishes a sequence's next row only when
 * the last is confirmed, and no sequence waits for another. All but {@link #wake} belongs to the dispatcher's thread.
 */
final class InFlightRows {
    /** How long a finished sequence waits for others, so that they share a transaction. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** How long other rows may wait while suspects are tried alone. */
    private static final long ISOLATION_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Client client;
    private final DispatchProgress progress;
    private final BlockingQueue<Runnable> news = new LinkedBlockingQueue<>();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final Map<Long, RowSequence> held = new HashMap<>();
    private final Deque<RowSequence> suspects = new ArrayDeque<>();
    private final List<RowSequence> finished = new ArrayList<>();
    private long bytes;
    private int unanswered;
    private boolean winding;

    InFlightRows(Client client, DispatchProgress progress) {
        this.progress = progress;
        this.client = client;
    }

    void start(RowSequence sequence) {
        held.put(sequence.leasedId(), sequence);
        bytes += sequence.bytes;
        var unused = publish(sequence);
    }

    /** Takes in the broker's answers until there is something to settle, or for this long. */
    void await(long nanos) throws InterruptedException {
        progress.idle();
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
        for (RowSequence sequence : finished) {
            held.remove(sequence.leasedId());
            bytes -= sequence.bytes;
        }
        finished.clear();
    }

    /** Lets go of all rows without settling them. Answers that are still to come are ignored. */
    void forgetAll() {
        held.clear();
        suspects.clear();
        finished.clear();
        bytes = 0;
        unanswered = 0;
        woken.set(false);
    }

    /** The leased row of each sequence. */
    Set<Long> ids() {
        return held.keySet();
    }

    long bytes() {
        return bytes;
    }

    private CompletableFuture<?> publish(RowSequence sequence) {
        unanswered++;
        return send(sequence)
                .whenComplete((result, thrown) ->
                        news.add(() -> answered(sequence, thrown == null ? result : Result.defect(thrown))));
    }

    private CompletableFuture<? extends Result<?, ?>> send(RowSequence sequence) {
        ClaimedRow row = sequence.current();
        progress.waitingFor("its client to take a message");
        try {
            if (!(row.message() instanceof Result.Ok<Encoded, String> readable)) {
                return CompletableFuture.completedFuture(row.message());
            }
            Optional<Encoded> message = row.unlessExpired(readable.value());
            if (message.isEmpty()) {
                sequence.expired.add(row.id());
                return CompletableFuture.completedFuture(Result.ok());
            }
            return client.publishAsync(message.get());
        } catch (RuntimeException | Error thrown) {
            return CompletableFuture.failedFuture(thrown);
        } finally {
            progress.idle();
        }
    }

    private void answered(RowSequence sequence, Result<?, ?> result) {
        if (held.get(sequence.leasedId()) != sequence) {
            return;
        }
        unanswered--;
        sequence.failure = RowFailure.of(result).orElse(null);
        if (sequence.failure == null
                && !sequence.expired.contains(sequence.current().id())) {
            progress.published();
        } else if (sequence.failure != null && sequence.failure.blame() == RowFailure.Blame.BROKER) {
            progress.publishFailed(sequence.failure.reason());
        }
        if (sequence.failure == null && ++sequence.confirmed < sequence.rows.size() && !winding) {
            sequence.triedAlone = false;
            var unused = publish(sequence);
        } else if (sequence.failure != null
                && sequence.failure.blame() == RowFailure.Blame.UNKNOWN
                && !sequence.triedAlone) {
            suspects.add(sequence);
        } else {
            finished.add(sequence);
        }
    }

    /** Finds out whose refusal it was, by sending each again by itself. Those left over back off with no blame. */
    private void isolateSuspects() throws InterruptedException {
        long deadline = System.nanoTime() + ISOLATION_NANOS;
        for (RowSequence sequence; (sequence = suspects.poll()) != null; ) {
            long left = deadline - System.nanoTime();
            if (left <= 0 || winding) {
                finished.add(sequence);
                continue;
            }
            sequence.triedAlone = true;
            try {
                publish(sequence).get(left, TimeUnit.NANOSECONDS);
            } catch (ExecutionException | TimeoutException notYet) {
                // Its answer comes with the others.
            }
        }
    }
}
