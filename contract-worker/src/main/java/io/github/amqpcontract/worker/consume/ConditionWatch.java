package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.inspect.QueueCondition;
import io.github.amqpcontract.worker.inspect.StallDiagnosis;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Looks at one queue's condition each second, and whenever its engine says that it may have changed, and tells the log and the
 * health listeners. Its state is under the engine's lock.
 */
final class ConditionWatch {
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final EngineShell shell;
    private final Runnable healthChanged;
    private final Consumer<@Nullable QueueCondition> log;

    private @Nullable QueueCondition seen;
    private int abandoned;

    /** Whether anybody has seen a change that the listeners have not been told of. */
    private boolean changed;

    private boolean stopped;
    private boolean lookIsComing;
    private @Nullable Future<?> nextLook;

    /** {@code log} is called under the engine's lock. */
    ConditionWatch(EngineShell shell, Runnable healthChanged, Consumer<@Nullable QueueCondition> log) {
        this.shell = shell;
        this.healthChanged = healthChanged;
        this.log = log;
    }

    /** Null while all is well. */
    @Nullable
    QueueCondition current() {
        return shell.<@Nullable QueueCondition>ask(this::see);
    }

    private @Nullable QueueCondition see(QueueEngine<ReceivedMessage> engine) {
        EngineSnapshot<ReceivedMessage> state = engine.snapshot(shell.now());
        boolean threadIsLate = shell.roster.isLate(engine, state.now());
        QueueCondition condition = new StallDiagnosis<>(state, shell.roster.refusal(), threadIsLate).condition();
        changed |= !Objects.equals(seen, condition) || abandoned != state.abandoned();
        seen = condition;
        abandoned = state.abandoned();
        return condition;
    }

    /** During an event. A look takes longer the more deliveries there are, so thousands of timeouts at once share one. */
    void lookAfterEvent() {
        if (!lookIsComing) {
            shell.afterEvent(this::look);
            lookIsComing = true;
        }
    }

    /** The first call begins the regular looks. */
    void look() {
        shell.tell((engine, now) -> {
            lookIsComing = false;
            if (!stopped) {
                cancelNextLook();
                nextLook = Threads.after(PERIOD_NANOS, this::look);
            }
            log.accept(see(engine));
            if (changed) {
                changed = false;
                shell.afterEvent(healthChanged);
            }
        });
    }

    void stop() {
        shell.tell((engine, now) -> {
            stopped = true;
            cancelNextLook();
        });
    }

    private void cancelNextLook() {
        if (nextLook != null) {
            nextLook.cancel(false);
        }
    }
}
