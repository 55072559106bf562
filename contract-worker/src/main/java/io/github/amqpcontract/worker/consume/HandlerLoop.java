package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.handle.AsyncAttempt;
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
    private final LateEnds lateEnds;
    private final boolean oneTaskOnly;

    private Stopper stopper = new Stopper(() -> {});
    private boolean first = true;
    private boolean asked;
    private boolean comesBack;
    private @Nullable HandlerTask<ReceivedMessage> task;

    /** How the engine stops this thread's task. One that goes on without the thread takes it along. Under the engine's lock. */
    private static final class Stopper implements Runnable {
        Runnable stop;

        Stopper(Runnable stop) {
            this.stop = stop;
        }

        @Override
        public void run() {
            stop.run();
        }
    }

    HandlerLoop(QueuePlan plan, EngineShell shell, WorkerParts parts, GuardedTry guard, LateEnds lateEnds) {
        this.lateEnds = lateEnds;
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
        task = shell.roster.take(engine, stopper, now);
    }

    @Override
    public void run() {
        try {
            stopper = new Stopper(Thread.currentThread()::interrupt);
            shell.tellAndCarryOut(this);
            while (task != null) {
                HandlerTask<ReceivedMessage> taken = task;
                asked = false;
                work(taken);
                if (asked) {
                    continue;
                }
                task = null;
                if (!comesBack) {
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
                shell.roster.taskLeft();
                comesBack = !task.isAbandoned();
                if (end instanceof TaskRunner.Started started) {
                    letGo(task, started.attempt());
                }
                if (comesBack) {
                    shell.roster.isComingBack();
                }
                // With nothing to do in between, asking in the same event saves taking the lock again.
                if (!oneTaskOnly && comesBack && !shell.hasEffects()) {
                    apply(engine, now);
                }
            });
        } finally {
            MDC.remove(MDC_ID);
            MDC.remove(MDC_QUEUE);
            MDC.remove(MDC_ATTEMPT);
        }
    }

    /** During an event: from now on, to stop the task is to cancel its attempt. */
    private void letGo(HandlerTask<ReceivedMessage> task, AsyncAttempt attempt) {
        Stopper ofTask = stopper;
        stopper = new Stopper(ofTask.stop);
        ofTask.stop = () -> lateEnds.cancel(attempt);
        if (task.isAbandoned()) {
            ofTask.run();
        }
    }

    private EngineShell.Event runGuarded(HandlerTask<ReceivedMessage> task) {
        EngineShell.Event end = null;
        try {
            end = guard.begin(task) ? runner.run(task) : (engine, now) -> engine.taskSkipped(task, now);
            return end;
        } finally {
            if (end instanceof TaskRunner.Started started) {
                lateEnds.await(task, started.outcome(), () -> guard.end(task));
            } else {
                guard.end(task);
            }
        }
    }
}
