package io.github.amqpcontract.kotlin.coroutines

import io.github.amqpcontract.worker.async.ThreadContext
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.ThreadContextElement
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CompletionStage
import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.ContinuationInterceptor
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.EmptyCoroutineContext

/** Runs a handler or a middleware as a coroutine, which has the calling thread's span and logging context wherever it goes on. */
internal object Attempts {
    /** The context of the middleware whose `next` this thread is in. The worker's own steps lie between it and its child. */
    private val parent = ThreadLocal<CoroutineContext?>()

    /** The future completes once the coroutine and its children have ended. */
    fun <R> start(
        context: CoroutineContext,
        cancelled: CompletionStage<*>,
        block: suspend () -> R,
    ): CompletableFuture<R> {
        val future = CompletableFuture<R>()
        var ending: Result<R>? = null
        // A throw that left the coroutine would cancel the middleware around it, which is to get a Defect.
        val job =
            CoroutineScope(Dispatchers.Default + inherited() + own(context)).launch {
                ending = runCatching { coroutineScope { block() } }
            }
        job.invokeOnCompletion { neverRan ->
            (ending ?: Result.failure(checkNotNull(neverRan))).fold(future::complete, future::completeExceptionally)
        }
        cancelled.thenRun { job.cancel() }
        return future
    }

    /** On the calling thread, whose interrupt cancels the coroutine. */
    fun <R> run(
        context: CoroutineContext,
        block: suspend () -> R,
    ): R = runBlocking(inherited().minusKey(ContinuationInterceptor) + own(context)) { block() }

    /** What this starts or runs is a child of the calling coroutine. */
    suspend fun <R> asParent(next: () -> R): R {
        val context = currentCoroutineContext()
        val before = parent.get()
        parent.set(context)
        try {
            return next()
        } finally {
            parent.set(before)
        }
    }

    private fun inherited() = parent.get() ?: EmptyCoroutineContext

    /** The worker decides when an attempt is cancelled, so a job of the user's does not count. */
    private fun own(context: CoroutineContext) = Carried(ThreadContext.capture()) + context.minusKey(Job)

    private class Carried(
        private val captured: ThreadContext,
    ) : AbstractCoroutineContextElement(Carried),
        ThreadContextElement<ThreadContext.Exit> {
        companion object : CoroutineContext.Key<Carried>

        override fun updateThreadContext(context: CoroutineContext): ThreadContext.Exit = captured.enter()

        override fun restoreThreadContext(
            context: CoroutineContext,
            oldState: ThreadContext.Exit,
        ) = oldState.close()
    }
}
