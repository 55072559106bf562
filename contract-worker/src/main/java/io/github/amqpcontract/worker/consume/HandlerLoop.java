package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Limits;
import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.handle.WorkerValues;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** One thread's turn at a queue: it takes tasks from the engine and reports how each ended, until there is none. */
final class HandlerLoop implements Runnable, EngineShell.Event {
    private static final String MDC_ID = "amqp.messageId";
    private static final String MDC_QUEUE = "amqp.queue";
    private static final String MDC_ATTEMPT = "amqp.attempt";

    private final QueuePlan plan;
    private final EngineShell shell;
    private final TaskRunner runner;
    private final boolean oneTaskOnly;

    private Runnable interrupt = () -> {};
    private boolean first = true;
    private @Nullable HandlerTask<ReceivedMessage> task;

    HandlerLoop(QueuePlan plan, EngineShell shell, Limits limits, WorkerValues values, boolean oneTaskOnly) {
        this.plan = plan;
        this.shell = shell;
        this.runner = new TaskRunner(plan, shell, limits, values);
        this.oneTaskOnly = oneTaskOnly;
    }

    /** Asks for a task. */
    @Override
    public void apply(QueueEngine<ReceivedMessage> engine, long now) {
        task = engine.threadReady(first, interrupt, now);
        first = false;
    }

    @Override
    public void run() {
        try {
            interrupt = Thread.currentThread()::interrupt;
            for (shell.tellAndCarryOut(this); task != null; shell.tellAndCarryOut(this)) {
                HandlerTask<ReceivedMessage> taken = task;
                work(taken);
                task = null;
                if (taken.isAbandoned()) {
                    return;
                }
                if (oneTaskOnly) {
                    shell.tellAndCarryOut(QueueEngine::threadLeft);
                    return;
                }
            }
        } catch (Throwable thrown) {
            shell.recoverFrom(thrown);
            HandlerTask<ReceivedMessage> unfinished = task;
            if (unfinished != null) {
                shell.tell((engine, now) -> engine.taskLost(unfinished, now));
            }
        }
    }

    private void work(HandlerTask<ReceivedMessage> task) {
        if (task.size() == 1) {
            MDC.put(MDC_ID, task.message().printableId());
        }
        MDC.put(MDC_QUEUE, plan.queue().name());
        MDC.put(MDC_ATTEMPT, Integer.toString(task.attempt()));
        try {
            EngineShell.Event end = runner.run(task);
            shell.tellAndCarryOut((engine, now) -> {
                end.apply(engine, now);
                // No interrupt of ours comes after this. A flag left set would close a virtual thread's socket.
                Thread.interrupted();
            });
        } finally {
            MDC.remove(MDC_ID);
            MDC.remove(MDC_QUEUE);
            MDC.remove(MDC_ATTEMPT);
        }
    }
}
