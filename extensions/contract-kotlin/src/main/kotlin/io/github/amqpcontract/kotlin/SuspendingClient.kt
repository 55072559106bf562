package io.github.amqpcontract.kotlin

import io.github.amqpcontract.Encoded
import io.github.amqpcontract.Outgoing
import io.github.amqpcontract.Result
import io.github.amqpcontract.Route
import io.github.amqpcontract.Rpc
import io.github.amqpcontract.ValidationError
import io.github.amqpcontract.client.CallError
import io.github.amqpcontract.client.Client
import io.github.amqpcontract.client.Confirmed
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.future.await
import kotlinx.coroutines.runInterruptible
import java.time.Duration
import java.util.WeakHashMap
import java.util.concurrent.CompletableFuture

/** This client's `publish` and `call` as suspending functions. It opens nothing, so there is nothing more to close. */
public fun Client.suspending(): SuspendingClient = SuspendingClient(this)

/**
 * Publishes and calls as its [Client] does, with the same results, and never blocks the caller's thread. Cancelling the
 * caller ends its wait, but the message may still be delivered. Thread-safe.
 */
public class SuspendingClient internal constructor(
    private val client: Client,
) {
    private val admission = admissionOf(client)

    public suspend fun <T : Any> publish(
        route: Route<T>,
        payload: T,
    ): Result<Confirmed, ValidationError> = await { client.publishAsync(route, payload) }

    public suspend fun publish(message: Outgoing<*>): Result<Confirmed, ValidationError> = await { client.publishAsync(message) }

    public suspend fun publish(message: Encoded): Result<Confirmed, ValidationError> = await { client.publishAsync(message) }

    public suspend fun <Q : Any, R : Any, E : Any> call(
        rpc: Rpc<Q, R, E>,
        request: Q,
        timeout: Duration,
    ): Result<R, CallError<E>> = await { client.callAsync(rpc, request, timeout) }

    public suspend fun <Q : Any, R : Any, E : Any> callWith(
        rpc: Rpc<Q, R, E>,
        request: Outgoing<Q>,
        timeout: Duration,
    ): Result<R, CallError<E>> = await { client.callWithAsync(rpc, request, timeout) }

    /** Beginning blocks while too many publishes are unconfirmed, and so may an interceptor. */
    private suspend fun <V> await(begin: () -> CompletableFuture<V>): V = runInterruptible(admission, begin).await()

    private companion object {
        const val THREADS_OF_A_CLIENT = 4

        /** Each client has its own, so that one whose broker is away holds up no other. */
        val ADMISSIONS = WeakHashMap<Client, CoroutineDispatcher>()

        @OptIn(ExperimentalCoroutinesApi::class)
        fun admissionOf(client: Client): CoroutineDispatcher =
            synchronized(ADMISSIONS) {
                ADMISSIONS.getOrPut(client) { Dispatchers.IO.limitedParallelism(THREADS_OF_A_CLIENT) }
            }
    }
}
