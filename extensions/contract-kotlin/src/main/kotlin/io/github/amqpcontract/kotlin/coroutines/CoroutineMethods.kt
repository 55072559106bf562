package io.github.amqpcontract.kotlin.coroutines

import io.github.amqpcontract.kotlin.suspendingBatchHandler
import io.github.amqpcontract.kotlin.suspendingHandler
import io.github.amqpcontract.kotlin.suspendingRpcHandler
import io.github.amqpcontract.worker.BatchHandler
import io.github.amqpcontract.worker.Handler
import io.github.amqpcontract.worker.RpcHandler
import io.github.amqpcontract.worker.async.SuspendMethods
import kotlin.coroutines.intrinsics.suspendCoroutineUninterceptedOrReturn

/** Makes handlers of the `suspend` functions of a `@Handles` class. The worker finds it by its name. */
internal class CoroutineMethods : SuspendMethods {
    override fun handler(method: SuspendMethods.Call): Handler<Any> = suspendingHandler { call(method, it) }

    override fun batchHandler(method: SuspendMethods.Call): BatchHandler<Any> = suspendingBatchHandler { call(method, it) }

    override fun rpcHandler(method: SuspendMethods.Call): RpcHandler<Any, Any, Any> = suspendingRpcHandler { call(method, it) }

    private suspend fun <R> call(
        method: SuspendMethods.Call,
        argument: Any,
    ): R = suspendCoroutineUninterceptedOrReturn { continuation -> method.invoke(argument, continuation) }
}
