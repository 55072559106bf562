package io.github.amqpcontract.spring;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.worker.DrainReport;
import io.github.amqpcontract.worker.Worker;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The {@link Worker} bean. It exists before there is a worker, so that handlers can have it injected, and stands for a new
 * one each time that the context starts. The monitor guards starting.
 */
final class ManagedWorker extends LastToStart implements Worker {
    private final Topology topology;
    private final Supplier<Worker.Builder> builder;
    private final Iterable<WorkerStartListener> listeners;
    private volatile Optional<Worker> current = Optional.empty();

    ManagedWorker(Contract contract, Supplier<Worker.Builder> builder, Iterable<WorkerStartListener> listeners) {
        this.topology = StartupFailure.unless(contract.check(), "worker");
        this.builder = builder;
        this.listeners = listeners;
    }

    @Override
    public synchronized void start() {
        if (!isRunning()) {
            current = Optional.of(StartupFailure.unless(builder.get().start(), "worker"));
            listeners.forEach(listener -> listener.started(this));
        }
    }

    @Override
    public void stop() {
        close();
    }

    @Override
    public boolean isRunning() {
        return health().state() != Health.State.CLOSED;
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public Health health() {
        return current.map(Worker::health).orElseGet(() -> Health.of(Health.State.CLOSED, "not started"));
    }

    @Override
    public int concurrency(Queue queue) {
        return current.map(worker -> worker.concurrency(queue)).orElse(0);
    }

    @Override
    public void pause() {
        started().ifPresent(Worker::pause);
    }

    @Override
    public void resume() {
        started().ifPresent(Worker::resume);
    }

    @Override
    public void pause(Queue queue) {
        started().ifPresent(worker -> worker.pause(queue));
    }

    @Override
    public void resume(Queue queue) {
        started().ifPresent(worker -> worker.resume(queue));
    }

    @Override
    public void close() {
        started().ifPresent(Worker::close);
    }

    @Override
    @CanIgnoreReturnValue
    public Result<DrainReport, Void> drain() {
        return started()
                .map(Worker::drain)
                .orElseGet(() -> Result.defect(new IllegalStateException("The worker has not started yet")));
    }

    /** Waits for a start that is under way, whose first handlers may already be running. */
    private synchronized Optional<Worker> started() {
        return current;
    }
}
