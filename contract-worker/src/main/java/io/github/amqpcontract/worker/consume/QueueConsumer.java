package io.github.amqpcontract.worker.consume;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.dispatch.EngineSnapshot;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.inspect.QueueCondition;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** One queue of a worker: its engine, and the shell around it. Thread-safe. */
final class QueueConsumer {
    private final QueuePlan plan;
    private final EngineShell shell;
    private final QueueEffects effects;

    /** It consumes while the worker's owner wants that and no {@link QueueHandover} forbids it. Both are under the monitor. */
    private boolean wanted;

    private boolean allowed = true;

    QueueConsumer(QueuePlan given, WorkerParts parts) {
        AtomicReference<QueueEffects> made = new AtomicReference<>();
        this.plan = given.withLimitsFrom(parts.setup());
        this.shell = new EngineShell(
                plan.queue(),
                plan.policy(),
                parts.healthChanged(),
                shell -> made.updateAndGet(none -> new QueueEffects(plan, shell, parts)));
        this.effects = Objects.requireNonNull(made.get());
    }

    /** Subscribes for the first time. A start that is making progress does not time out. */
    void start(Duration timeout) throws IOException {
        consume(true);
        if (!isAllowed()) {
            return;
        }
        try {
            for (CompletableFuture<Boolean> subscription : effects.firstSubscriptions) {
                subscription.get(Deadline.in(timeout).nanosLeft(), TimeUnit.NANOSECONDS);
            }
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof IOException cause ? cause : new IOException(failed.getCause());
        } catch (TimeoutException late) {
            throw new IOException("The broker did not answer in time", late);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the broker");
        }
    }

    synchronized void consume(boolean wanted) {
        this.wanted = wanted;
        boolean consumes = wanted && allowed;
        shell.tell((engine, now) -> engine.consume(consumes, now));
    }

    synchronized void allow(boolean allowed) {
        if (this.allowed != allowed) {
            this.allowed = allowed;
            consume(wanted);
        }
    }

    synchronized boolean isAllowed() {
        return allowed;
    }

    EngineSnapshot<ReceivedMessage> snapshot() {
        return shell.ask(engine -> engine.snapshot(shell.now()));
    }

    /** Waits until the broker knows what is wanted, or has failed to hear it. */
    void awaitSteady(Deadline deadline) {
        shell.await(QueueEngine::isSteady, deadline);
    }

    void connectionOpened() {
        shell.tell(QueueEngine::connectionOpened);
    }

    void beginDrain() {
        shell.tell((engine, now) -> {
            effects.reporter.beginDrain();
            engine.drain(now);
        });
    }

    /** {@code orElse} is asked after each event. */
    @CanIgnoreReturnValue
    boolean awaitStopped(Deadline deadline, BooleanSupplier orElse) {
        return shell.await(
                engine -> (engine.isStopped() && effects.reporter.hasToldAll()) || orElse.getAsBoolean(), deadline);
    }

    void cutOff() {
        shell.tell(QueueEngine::cutOff);
    }

    void closeNow() {
        shell.tell(QueueEngine::closeNow);
    }

    /** Once it has stopped. */
    void dismiss() {
        shell.dismiss();
        effects.dismiss();
    }

    /** May block. */
    void deleteInstanceQueue() {
        effects.deleteInstanceQueue();
    }

    QueuePlan plan() {
        return plan;
    }

    long finishedInDrain() {
        return shell.ask(engine -> effects.reporter.finishedInDrain());
    }

    List<StoredMessage> handedBack() {
        return shell.ask(engine -> effects.reporter.handedBack());
    }

    int abandonedThreads() {
        return snapshot().abandoned();
    }

    Health health() {
        String stuck = shell.failedRecovery() != null ? shell.failedRecovery() : effects.store.blockedBy();
        if (stuck != null) {
            return Health.of(Health.State.BLOCKED, plan.queue() + ": " + Text.printable(stuck));
        }
        QueueCondition condition = effects.watch.current();
        if (condition == null) {
            return Health.of(Health.State.RUNNING, null);
        }
        Health.State state = switch (condition.kind()) {
            case NOT_CONSUMING, HOLDING -> Health.State.RECOVERING;
            case BLOCKED -> Health.State.BLOCKED;
            case DEGRADED -> Health.State.DEGRADED;
        };
        return Health.of(state, plan.consumed(condition.partition()) + ": " + QueueLog.printable(condition));
    }
}
