package io.github.amqpcontract.coroutines

import io.github.amqpcontract.Command
import io.github.amqpcontract.Contract
import io.github.amqpcontract.Queue
import io.github.amqpcontract.Result
import io.github.amqpcontract.Retry
import io.github.amqpcontract.Rpc
import io.github.amqpcontract.worker.HandlerError
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout

data class Dish(
    val name: String,
)

data class SoldOut(
    val name: String,
)

object Kitchen {
    @JvmField
    val COOK: Command<Dish> =
        Command.of(Queue.classic("cook").retry(Retry.immediateRequeue().maxRetries(1)).deadLetterQueue(), Dish::class.java)

    @JvmField
    val WASH: Command<Dish> = Command.of(Queue.classic("wash").deadLetterQueue(), Dish::class.java)

    @JvmField
    val TASTE: Rpc<Dish, Dish, SoldOut> =
        Rpc.of(Queue.classic("taste").deadLetterQueue(), Dish::class.java, Dish::class.java, SoldOut::class.java)

    @JvmField
    val CONTRACT: Contract = Contract.of(Kitchen::class.java)
}

typealias Outcome = Result<Void, HandlerError>

/** Waits for a condition from a test's own thread. */
fun <T> within(block: suspend CoroutineScope.() -> T): T = runBlocking { withTimeout(60_000, block) }
