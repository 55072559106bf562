package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** One thread's turn at a queue: it takes tasks from the engine and reports how each ended, until there is none. */
final class HandlerLoop implements Runnable, EngineShell.Event {
    private static final String MDC_ID = "amqp.messageId";
    private static final String MDC_QUEUE = "amqp.queue";
    private static final String MDC_ATTEMPT = "amqp.attempt";

    private final EngineShell shell;
    private final TaskRunner runner;
    private final GuardedTry guard;
    private final boolean oneTaskOnly;

    private Runnable interrupt = () -> {};
    private boolean first = true;
    private boolean asked;
    private @Nullable HandlerTask<ReceivedMessage> task;

    HandlerLoop(QueuePlan plan, EngineShell shell, WorkerParts parts, GuardedTry guard) {
        this.shell = shell;
        this.runner = new TaskRunner(
                plan, shell, parts.setup().limits(), parts.settings().values());
        this.guard = guard;
        this.oneTaskOnly = parts.threads().areShared();
    }

    /** Asks for a task. */
    @Override
    public void apply(QueueEngine<ReceivedMessage> engine, long now) {
        asked = true;
        task = null;
        if (first) {
            first = false;
            shell.roster.started();
        }
        task = shell.roster.take(engine, interrupt, now);
    }

    @Override
    public void run() {
        try {
            interrupt = Thread.currentThread()::interrupt;
            shell.tellAndCarryOut(this);
            while (task != null) {
                HandlerTask<ReceivedMessage> taken = task;
                asked = false;
                work(taken);
                if (asked) {
                    continue;
                }
                task = null;
                if (taken.isAbandoned()) {
                    return;
                }
                shell.tellAndCarryOut(oneTaskOnly ? shell.roster::left : this);
            }
        } catch (Throwable thrown) {
            shell.recoverFrom(thrown);
            HandlerTask<ReceivedMessage> unfinished = task;
            if (unfinished != null) {
                shell.tell((engine, now) -> engine.taskSkipped(unfinished, now));
            }
        }
    }

    private void work(HandlerTask<ReceivedMessage> task) {
        if (task.size() == 1) {
            MDC.put(MDC_ID, task.message(0).printableId());
        }
        MDC.put(MDC_QUEUE, task.message(0).channel.queue.name());
        MDC.put(MDC_ATTEMPT, Integer.toString(task.attempt(0)));
        try {
            EngineShell.Event end = runGuarded(task);
            shell.tellAndCarryOut((engine, now) -> {
                // No interrupt of ours comes after this event. A flag left set would stop a crash note, and close a
                // virtual thread's socket.
                Thread.interrupted();
                this.task = null;
                end.apply(engine, now);
                if (!task.isAbandoned()) {
                    shell.roster.isComingBack();
                }
                // With nothing to do in between, asking in the same event saves taking the lock again.
                if (!oneTaskOnly && !task.isAbandoned() && !shell.hasEffects()) {
                    apply(engine, now);
                }
            });
        } finally {
            MDC.remove(MDC_ID);
            MDC.remove(MDC_QUEUE);
            MDC.remove(MDC_ATTEMPT);
        }
    }

    private EngineShell.Event runGuarded(HandlerTask<ReceivedMessage> task) {
        try {
            return guard.begin(task) ? runner.run(task) : (engine, now) -> engine.taskSkipped(task, now);
        } finally {
            guard.end(task);
        }
    }
}
