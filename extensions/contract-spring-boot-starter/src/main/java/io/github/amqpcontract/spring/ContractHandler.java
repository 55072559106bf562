package io.github.amqpcontract.spring;

import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.RpcHandler;
import io.github.amqpcontract.worker.Worker;
import java.util.function.UnaryOperator;

/**
 * A bean that joins a source or an RPC to its handler. The compiler checks that their types fit; any other mistake stops
 * the application's start. Immutable.
 */
public final class ContractHandler {
    private final UnaryOperator<Worker.Builder> registration;

    ContractHandler(UnaryOperator<Worker.Builder> registration) {
        this.registration = registration;
    }

    /** Gives a subscription or a command its handler. */
    public static <T> ContractHandler handle(Source<T> source, Handler<? super T> handler) {
        return handle(source, handler, options -> options);
    }

    /** Gives a subscription or a command its handler and options. */
    public static <T> ContractHandler handle(
            Source<T> source, Handler<? super T> handler, UnaryOperator<ConsumeOptions<T>> options) {
        return new ContractHandler(worker -> worker.handle(source, handler, options));
    }

    /** Gives a subscription or a command a handler that takes up to 100 messages at once. */
    public static <T> ContractHandler handleBatch(Source<T> source, BatchHandler<T> handler) {
        return handleBatch(source, handler, options -> options);
    }

    /** Gives a subscription or a command a batch handler and options. */
    public static <T> ContractHandler handleBatch(
            Source<T> source, BatchHandler<T> handler, UnaryOperator<ConsumeOptions<T>> options) {
        return new ContractHandler(worker -> worker.handleBatch(source, handler, options));
    }

    /** Gives an RPC its handler. */
    public static <Q, R, E> ContractHandler serve(Rpc<Q, R, E> rpc, RpcHandler<Q, R, E> handler) {
        return serve(rpc, handler, options -> options);
    }

    /** Gives an RPC its handler and options. */
    public static <Q, R, E> ContractHandler serve(
            Rpc<Q, R, E> rpc, RpcHandler<Q, R, E> handler, UnaryOperator<ConsumeOptions<Q>> options) {
        return new ContractHandler(worker -> worker.serve(rpc, handler, options));
    }

    Worker.Builder addTo(Worker.Builder worker) {
        return registration.apply(worker);
    }
}
