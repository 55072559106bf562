package io.github.amqpcontract.worker.consume;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.worker.dispatch.QueueCondition;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One queue of a worker: its engine, and the shell around it. Thread-safe. */
final class QueueConsumer {
    private final Queue queue;
    private final String contractName;
    private final EngineShell shell;
    private final QueueEffects effects;

    QueueConsumer(QueuePlan plan, EngineGroup group, Function<EngineShell, QueueEffects> effects) {
        AtomicReference<QueueEffects> made = new AtomicReference<>();
        this.queue = plan.queue();
        this.contractName = plan.handlers().queue().name();
        this.shell =
                new EngineShell(queue, plan.policy(), group, shell -> made.updateAndGet(none -> effects.apply(shell)));
        this.effects = Objects.requireNonNull(made.get());
    }

    /** Subscribes for the first time. */
    void start(Deadline deadline) throws IOException {
        consume(true);
        try {
            effects.firstSubscription.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof IOException cause ? cause : new IOException(failed.getCause());
        } catch (TimeoutException late) {
            throw new IOException("The broker did not answer in time", late);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the broker");
        }
    }

    void consume(boolean wanted) {
        shell.tell((engine, now) -> engine.consume(wanted, now));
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
            engine.consume(false, now);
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
        shell.cancelTimer();
        effects.dismiss();
    }

    /** May block. */
    void deleteInstanceQueue() {
        effects.deleteInstanceQueue();
    }

    /** The name of the contract's queue, where this is one of its partitions. */
    String contractName() {
        return contractName;
    }

    long finishedInDrain() {
        return shell.ask(engine -> effects.reporter.finishedInDrain());
    }

    List<StoredMessage> handedBack() {
        return shell.ask(engine -> effects.reporter.handedBack());
    }

    int abandonedThreads() {
        return shell.ask(QueueEngine::abandonedHandlers);
    }

    Health health() {
        String notReading = effects.store.blockedBy();
        if (notReading != null) {
            return Health.of(Health.State.BLOCKED, queue + ": " + notReading);
        }
        QueueCondition condition = shell.<@Nullable QueueCondition>ask(QueueEngine::condition);
        if (condition == null) {
            return Health.of(Health.State.RUNNING, null);
        }
        return Health.of(
                condition.kind() == QueueCondition.Kind.BLOCKED ? Health.State.BLOCKED : Health.State.RECOVERING,
                queue + ": " + QueueLog.printable(condition));
    }
}
