package io.github.amqpcontract.spring;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.DrainReport;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.async.AsyncMiddleware;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/**
 * The {@link Worker} bean. It exists before there is a worker, so that handlers can have it injected, and stands for a new
 * one each time that the context starts. The monitor guards starting.
 */
final class ManagedWorker extends LastToStart implements Worker, ApplicationListener<ContextClosedEvent>, Ordered {
    private static final long HEAD_START_MILLIS = 2000;

    private final ApplicationContext context;
    private final Topology topology;
    private final Function<Middleware<Object>, Worker.Builder> builder;
    private volatile boolean contextClosing;
    private volatile Optional<Worker> current = Optional.empty();

    /** {@code builder} puts the middleware that it is given around the application's own. */
    ManagedWorker(ApplicationContext context, Contract contract, Function<Middleware<Object>, Worker.Builder> builder) {
        this.context = context;
        this.topology = StartupFailure.unless(contract.check(), "worker");
        this.builder = builder;
    }

    @Override
    public synchronized void start() {
        if (!isRunning()) {
            current = Optional.of(
                    StartupFailure.unless(builder.apply(new HandBackIfClosing()).start(), "worker"));
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** Other listeners would hear of the close, and shut down what handlers use, before this one had. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /**
     * Spring's schedulers and executors stop taking tasks at this event, before any bean is stopped. So the drain begins
     * here, and quick handlers finish first. The rest are awaited in {@link #stop}, as they may be waiting for a later listener.
     */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            contextClosing = true;
            started().ifPresent(ManagedWorker::beginDrain);
        }
    }

    private static void beginDrain(Worker worker) {
        Thread closing = new Thread(worker::close, "amqp-contract-close");
        closing.setDaemon(true);
        closing.start();
        try {
            closing.join(HEAD_START_MILLIS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Nobody can tell which failures the close has caused. A draining worker gives a postponed message back to its queue. */
    private final class HandBackIfClosing implements AsyncMiddleware<Object> {
        @Override
        public Result<Void, HandlerError> handle(
                Delivery<Object> delivery, Function<Delivery<Object>, Result<Void, HandlerError>> next) {
            return judged(next.apply(delivery));
        }

        @Override
        public CompletableFuture<Result<Void, HandlerError>> start(
                Delivery<Object> delivery,
                CompletionStage<?> cancelled,
                Function<Delivery<Object>, CompletableFuture<Result<Void, HandlerError>>> next) {
            return next.apply(delivery).thenApply(this::judged);
        }

        private Result<Void, HandlerError> judged(Result<Void, HandlerError> outcome) {
            return outcome.isOk() || !contextClosing
                    ? outcome
                    : Handler.postpone(
                            "it failed while the application was closing",
                            outcome.<Optional<Throwable>>match(
                                            none -> Optional.empty(), HandlerError::cause, Optional::of)
                                    .orElse(null));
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
