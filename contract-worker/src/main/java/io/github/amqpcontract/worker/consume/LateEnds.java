package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.handle.AsyncAttempt;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * Tells one queue's engine of the attempts that end on threads which are not the worker's, and cancels such attempts. Each of
 * the two jobs borrows one thread at most, however many end at once. Thread-safe.
 */
final class LateEnds {
    /** The engine's lock is held for all of them. */
    private static final int MOST_IN_ONE_EVENT = 256;

    private final EngineShell shell;
    private final ConcurrentLinkedQueue<EngineShell.Event> ended = new ConcurrentLinkedQueue<>();
    private final Executor telling;
    private final Executor cancelling;

    LateEnds(EngineShell shell) {
        this.shell = shell;
        this.telling = BoundedExecutor.serial(Threads.BACKGROUND, shell::recoverFrom);
        this.cancelling = BoundedExecutor.serial(Threads.BACKGROUND, shell::recoverFrom);
    }

    /** {@code first} is run as soon as the attempt has ended. */
    void await(HandlerTask<ReceivedMessage> task, CompletableFuture<AttemptOutcome> attempt, Runnable first) {
        var unused = attempt.whenComplete((outcome, failure) -> {
            first.run();
            ended.add(
                    failure == null
                            ? (engine, now) -> engine.handlerFinished(task, List.of(outcome), now)
                            : (engine, now) -> engine.taskSkipped(task, now));
            telling.execute(() -> {
                shell.recoverFrom(failure);
                if (!ended.isEmpty()) {
                    shell.tellAndCarryOut(this::tellSome);
                }
            });
        });
    }

    private void tellSome(QueueEngine<ReceivedMessage> engine, long now) {
        EngineShell.Event next;
        for (int told = 0; told < MOST_IN_ONE_EVENT && (next = ended.poll()) != null; told++) {
            next.apply(engine, now);
        }
        if (ended.isEmpty() && !engine.hasWork(now)) {
            engine.caughtUp(now);
        }
    }

    /** During an event. */
    void cancel(AsyncAttempt attempt) {
        shell.afterEvent(() -> cancelling.execute(attempt::cancel));
    }
}
