package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.ServiceOptions;
import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.worker.consume.BrokerWorker;
import io.github.amqpcontract.worker.consume.QueuePlan;
import io.github.amqpcontract.worker.consume.StreamWindowReader;
import io.github.amqpcontract.worker.consume.WorkerSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Consumes a contract's queues. A message is acked only once its handler has returned Ok, or the broker has confirmed and
 * routed its retry or dead letter. The worker reconnects and resubscribes by itself, and keeps the JVM alive until it is
 * closed. Thread-safe. Not for implementing, other than as a test double: later versions may add methods.
 */
public interface Worker extends AutoCloseable {
    static Builder builder(Contract contract) {
        return new Builder(contract);
    }

    /** The checked contract that it works with. */
    Topology topology();

    /** Its state now. To hear of changes, use the builder's {@code onHealth}. */
    Health health();

    /** How many handlers may run at once for this queue, or 0 if the worker does not consume it. */
    int concurrency(Queue queue);

    /** Stops taking messages, and returns once the broker knows. Those that it already holds are still finished. */
    void pause();

    /** Takes messages again after {@link #pause()}. */
    void resume();

    /** As {@link #pause()}, for one queue. It does nothing if the worker does not consume that queue. */
    void pause(Queue queue);

    /** Undoes {@link #pause(Queue)}. That and {@link #pause()} are independent: a queue is consumed while neither holds. */
    void resume(Queue queue);

    /**
     * Stops taking messages, finishes those that it holds, and disconnects. A message that is postponed, or whose next
     * try is seconds away, goes back to its queue. So does what the {@code drainTimeout} cuts off, and those handlers are
     * interrupted. Interrupting this call cuts the drain short in the same way.
     * Called from a handler, it begins all that and returns at once.
     */
    @Override
    void close();

    /**
     * As {@link #close()}, and says what was finished and what was abandoned. Later calls give the same report. It is a
     * Defect if the thread is interrupted or is a handler's, which cannot wait for its own end.
     */
    @CanIgnoreReturnValue
    Result<DrainReport, Void> drain();

    /** Builds a {@link Worker}. */
    final class Builder extends ServiceOptions<Builder> {
        private final OptionProblems problems = new OptionProblems();
        private final HandlerRegistry handlers = new HandlerRegistry(problems);
        private final List<Consumer<Settlement>> listeners = new ArrayList<>();
        private Duration drainTimeout = Duration.ofSeconds(30);
        private @Nullable Executor executor;
        private boolean partial;

        private Builder(Contract contract) {
            super(contract);
        }

        /** Takes the methods of an object whose class is annotated with {@link Handles}. Call it once for each such object. */
        public Builder handlers(Object annotated) {
            if (problems.given("handlers", annotated)) {
                HandlerClass.register(annotated, handlers, problems);
            }
            return this;
        }

        /** Gives a subscription or a command its handler. */
        public <T> Builder handle(Source<T> source, Handler<? super T> handler) {
            return handle(source, handler, options -> options);
        }

        /** Gives a subscription or a command its handler and options. */
        public <T> Builder handle(
                Source<T> source, Handler<? super T> handler, UnaryOperator<ConsumeOptions<T>> options) {
            handlers.handle(source, handler, options);
            return this;
        }

        /** Gives a subscription or a command a handler that takes up to 100 messages at once. */
        public <T> Builder handleBatch(Source<T> source, BatchHandler<T> handler) {
            return handleBatch(source, handler, options -> options);
        }

        /** Gives a subscription or a command a batch handler, with options such as {@link ConsumeOptions#batch}. */
        public <T> Builder handleBatch(
                Source<T> source, BatchHandler<T> handler, UnaryOperator<ConsumeOptions<T>> options) {
            handlers.handleBatch(source, handler, options);
            return this;
        }

        /** Gives an RPC its handler. */
        public <Q, R, E> Builder serve(Rpc<Q, R, E> rpc, RpcHandler<Q, R, E> handler) {
            return serve(rpc, handler, options -> options);
        }

        /** Gives an RPC its handler and options. */
        public <Q, R, E> Builder serve(
                Rpc<Q, R, E> rpc, RpcHandler<Q, R, E> handler, UnaryOperator<ConsumeOptions<Q>> options) {
            handlers.serve(rpc, handler, options);
            return this;
        }

        /** Options for every source and RPC, wherever neither it nor another source on its queue gives its own. */
        public Builder defaultOptions(UnaryOperator<ConsumeOptions<Object>> options) {
            handlers.defaults(options);
            return this;
        }

        /**
         * Options for every source on the queue of this name, which win over their own. It is meant for settings that come
         * from a deployment's configuration. A name that no source of the contract has is a mistake.
         */
        public Builder overrideOptions(String queue, UnaryOperator<ConsumeOptions<Object>> options) {
            handlers.override(queue, options);
            return this;
        }

        /** Adds a middleware for every source and RPC. The first one added is the outermost. */
        public Builder use(Middleware<Object> middleware) {
            handlers.use(null, middleware);
            return this;
        }

        /** Adds a middleware for one source, or for an RPC's {@code requests()}, in the same order as the others. */
        public <T> Builder use(Source<T> source, Middleware<T> middleware) {
            if (problems.given("use", source)) {
                handlers.use(source, middleware);
            }
            return this;
        }

        /** Makes a throw or a Defect retryable if it is of this type, or is caused by one. */
        public Builder retryOn(Class<? extends Throwable> type) {
            handlers.retryOn(type);
            return this;
        }

        /** Allows queues that this worker does not consume. A queue still needs handlers for all its sources or none. */
        public Builder partial() {
            partial = true;
            return this;
        }

        /** How long {@code close()} waits for the messages that the worker holds; default 30 s. Disconnecting may add a few seconds. */
        public Builder drainTimeout(Duration timeout) {
            if (problems.require(
                    timeout != null && !timeout.isNegative(),
                    "drainTimeout",
                    "is " + timeout + ". Give zero or more.")) {
                drainTimeout = timeout;
            }
            return this;
        }

        /** Lets {@code close()} wait without limit. */
        public Builder drainForever() {
            return drainTimeout(ChronoUnit.FOREVER.getDuration());
        }

        /**
         * Runs handlers here, on virtual threads for one, and not on the worker's own threads. Each queue's concurrency still
         * holds. Shut it down after the worker. A task that it refuses is offered again later.
         */
        public Builder executor(Executor executor) {
            if (problems.given("executor", executor)) {
                this.executor = executor;
            }
            return this;
        }

        /** Adds a listener for the end of each attempt, as for metrics. It runs on the worker's threads, and must be quick. */
        public Builder onSettled(Consumer<Settlement> listener) {
            if (problems.given("onSettled", listener)) {
                listeners.add(listener);
            }
            return this;
        }

        /**
         * Checks the contract, the handlers and the options, connects, sets up the topology and subscribes. An Err lists the
         * mistakes; a Defect means a bad URI, or a broker that cannot be reached or refuses.
         */
        @CheckReturnValue
        public Result<Worker, ContractError> start() {
            List<QueuePlan> plans = new ArrayList<>();
            return checked(topology -> {
                        OptionProblems found = new OptionProblems();
                        found.addAll(problems.list());
                        plans.addAll(handlers.plan(topology, partial, found));
                        return found.list();
                    })
                    .flatMap(setup -> BrokerWorker.start(
                            new WorkerSettings(
                                    setup, executor, List.copyOf(listeners), drainTimeout, ValueAccess.INSTANCE),
                            plans));
        }

        /**
         * Reads a stream again, from one position up to but not including another, and ends by itself. The window stops at
         * the stream's present end. The handler runs on this thread, in order, inside the builder's middleware.
         *
         * <p>Nothing is retried, dead-lettered or checkpointed. A message that is invalid or rejected is skipped. Any other
         * failure ends the read with a Defect that names the offset to go on from.
         */
        @CheckReturnValue
        public <T> Result<StreamWindow, ContractError> read(
                Source<T> source, StreamPosition from, StreamPosition until, Handler<? super T> handler) {
            return checked(topology -> {
                        OptionProblems found = new OptionProblems();
                        found.addAll(problems.list());
                        HandlerRegistry.checkReading(topology, source, from, until, found);
                        found.given("read", handler);
                        return found.list();
                    })
                    .flatMap(setup -> new StreamWindowReader(
                                    setup, handlers.forReading(setup.topology(), source, handler))
                            .read(from.argument(), until.argument()));
        }
    }
}
