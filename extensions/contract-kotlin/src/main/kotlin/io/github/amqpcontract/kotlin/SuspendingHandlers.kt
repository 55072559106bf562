package io.github.amqpcontract.kotlin

import io.github.amqpcontract.Result
import io.github.amqpcontract.kotlin.coroutines.Attempts
import io.github.amqpcontract.worker.BatchHandler
import io.github.amqpcontract.worker.Delivery
import io.github.amqpcontract.worker.Handler
import io.github.amqpcontract.worker.HandlerError
import io.github.amqpcontract.worker.Middleware
import io.github.amqpcontract.worker.Request
import io.github.amqpcontract.worker.RpcHandler
import io.github.amqpcontract.worker.async.AsyncHandler
import io.github.amqpcontract.worker.async.AsyncMiddleware
import io.github.amqpcontract.worker.async.AsyncRpcHandler
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.future.await
import kotlinx.coroutines.withContext
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CompletionStage
import java.util.function.Function
import kotlin.coroutines.ContinuationInterceptor
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.EmptyCoroutineContext

/**
 * A handler that holds no thread while it is suspended. Its message is acked only when it has ended, and the queue's
 * concurrency bounds how many are under way. `handlerTimeout` and the end of a drain cancel it.
 *
 * It runs on `Dispatchers.Default`, unless the [context] has a dispatcher. Inside a middleware that is not a
 * [suspendingMiddleware], it runs on that middleware's thread, which waits for it.
 */
public fun <T : Any> suspendingHandler(
    context: CoroutineContext = EmptyCoroutineContext,
    handler: suspend (Delivery<T>) -> Result<Void, HandlerError>,
): Handler<T> =
    object : AsyncHandler<T> {
        override fun handle(delivery: Delivery<T>) = Attempts.run(context) { handler(delivery) }

        override fun start(
            delivery: Delivery<T>,
            cancelled: CompletionStage<*>,
        ) = Attempts.start(context, cancelled) { handler(delivery) }
    }

/** As [suspendingHandler], for an RPC. */
public fun <Q : Any, R : Any, E : Any> suspendingRpcHandler(
    context: CoroutineContext = EmptyCoroutineContext,
    handler: suspend (Request<Q, R, E>) -> Result<R, E>,
): RpcHandler<Q, R, E> =
    object : AsyncRpcHandler<Q, R, E> {
        override fun handle(request: Request<Q, R, E>) = Attempts.run(context) { handler(request) }

        override fun start(
            request: Request<Q, R, E>,
            cancelled: CompletionStage<*>,
        ) = Attempts.start(context, cancelled) { handler(request) }
    }

/** As [suspendingHandler], for a batch. The whole batch runs on one thread of the worker's, which waits for it. */
public fun <T : Any> suspendingBatchHandler(
    context: CoroutineContext = EmptyCoroutineContext,
    handler: suspend (List<Delivery<T>>) -> Result<Void, HandlerError>,
): BatchHandler<T> = BatchHandler { batch -> Attempts.run(context) { handler(batch) } }

/**
 * A middleware that holds no thread around a suspending handler, which runs as its child and in its coroutine context. It can
 * go around blocking handlers and batches too, which stay on the worker's thread. `next` gives a throw further in as a Defect.
 */
public fun <T : Any> suspendingMiddleware(
    middleware: suspend (delivery: Delivery<T>, next: suspend (Delivery<T>) -> Result<Void, HandlerError>) -> Result<Void, HandlerError>,
): Middleware<T> =
    object : AsyncMiddleware<T> {
        override fun handle(
            delivery: Delivery<T>,
            next: Function<Delivery<T>, Result<Void, HandlerError>>,
        ) = Attempts.run(EmptyCoroutineContext) {
            // What is further in blocks, once for each message of a batch, and only this thread gets the worker's interrupt.
            val thisThread = checkNotNull(currentCoroutineContext()[ContinuationInterceptor])
            middleware(delivery) { passed -> withContext(thisThread) { Attempts.asParent { next.apply(passed) } } }
        }

        override fun start(
            delivery: Delivery<T>,
            cancelled: CompletionStage<*>,
            next: Function<Delivery<T>, CompletableFuture<Result<Void, HandlerError>>>,
        ) = Attempts.start(EmptyCoroutineContext, cancelled) {
            middleware(delivery) { passed -> coroutineScope { Attempts.asParent { next.apply(passed) }.await() } }
        }
    }
