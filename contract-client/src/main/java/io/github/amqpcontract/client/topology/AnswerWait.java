package io.github.amqpcontract.client.topology;

import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/**
 * Runs calls to the broker, which heed neither a deadline nor an interrupt, on a thread that the caller can leave. Each
 * answer moves the deadline on, so work that makes progress is never cut short. One instance serves one wait.
 */
final class AnswerWait {
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Duration perAnswer;
    private volatile Deadline deadline;
    private volatile boolean left;

    AnswerWait(Deadline first, Duration perAnswer) {
        this.deadline = first;
        this.perAnswer = perAnswer;
    }

    /** For the calls to report each answer. It throws once the caller has left, which ends them. */
    void answered() {
        if (left) {
            throw new CancellationException();
        }
        deadline = Deadline.in(perAnswer);
    }

    <V> V run(Callable<V> calls) throws IOException {
        return run(calls, () -> false);
    }

    /** As {@link #run(Callable)}, but throws a {@link CancellationException} as soon as the wait is pointless. */
    <V> V run(Callable<V> calls, BooleanSupplier pointless) throws IOException {
        FutureTask<V> task = new FutureTask<>(calls);
        Threads.BACKGROUND.execute(task);
        try {
            while (true) {
                try {
                    return task.get(Math.min(deadline.nanosLeft(), LOOK_NANOS), TimeUnit.NANOSECONDS);
                } catch (TimeoutException notYet) {
                    if (pointless.getAsBoolean()) {
                        throw new CancellationException();
                    }
                    if (deadline.hasPassed()) {
                        throw new IOException("The broker did not answer in time", notYet);
                    }
                }
            }
        } catch (ExecutionException failed) {
            throw new IOException(FailureCauses.describe(failed), failed.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the broker");
        } finally {
            left = true;
        }
    }
}
