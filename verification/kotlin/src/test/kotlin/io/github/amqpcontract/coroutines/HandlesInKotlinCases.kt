package io.github.amqpcontract.coroutines

import io.github.amqpcontract.Command
import io.github.amqpcontract.Contract
import io.github.amqpcontract.Queue
import io.github.amqpcontract.Result
import io.github.amqpcontract.client.CallError
import io.github.amqpcontract.coroutines.Kitchen.CONTRACT
import io.github.amqpcontract.kotlin.suspending
import io.github.amqpcontract.testkit.AmqpTest
import io.github.amqpcontract.testkit.TestBroker
import io.github.amqpcontract.worker.Delivery
import io.github.amqpcontract.worker.Handles
import io.github.amqpcontract.worker.Request
import io.github.amqpcontract.worker.Worker
import kotlinx.coroutines.delay
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import java.time.Duration
import java.util.concurrent.CopyOnWriteArrayList

@AmqpTest
class HandlesInKotlinCases {
    @Handles(Kitchen::class)
    class Chef {
        val done = CopyOnWriteArrayList<String>()

        internal suspend fun cook(delivery: Delivery<Dish>): Outcome {
            delay(1)
            done.add("cooked " + delivery.payload().name)
            return Result.ok()
        }

        suspend fun wash(batch: List<Delivery<Dish>>): Outcome {
            delay(1)
            batch.forEach { done.add("washed " + it.payload().name) }
            return Result.ok()
        }

        suspend fun taste(request: Request<Dish, Dish, SoldOut>): Result<Dish, SoldOut> {
            val name = request.payload().name
            if (name == "fish") return Result.err(SoldOut(name))
            delay(1)
            return Result.ok(Dish("salted $name"))
        }
    }

    @Test
    fun `suspend functions handle messages, batches and calls`(broker: TestBroker) {
        val chef = Chef()
        broker.start(Worker.builder(CONTRACT).handlers(chef))
        val client = broker.client(CONTRACT).suspending()
        val patience = Duration.ofSeconds(30)

        within {
            client.publish(Kitchen.COOK, Dish("soup")).getOrThrow()
            client.publish(Kitchen.WASH, Dish("pot")).getOrThrow()
            assertThat(client.call(Kitchen.TASTE, Dish("soup"), patience).getOrThrow()).isEqualTo(Dish("salted soup"))
            val refused = client.callWith(Kitchen.TASTE, Kitchen.TASTE.message(Dish("fish")), patience)
            assertThat(((refused as Result.Err).error() as CallError.Declared).error()).isEqualTo(SoldOut("fish"))
        }
        broker.awaitQuiet()

        assertThat(chef.done).containsExactlyInAnyOrder("cooked soup", "washed pot")
    }

    @Handles(Kitchen::class)
    class Apprentice {
        suspend fun cook(delivery: Delivery<Dish>) = delay(delivery.attempt().toLong())

        fun wash(delivery: Delivery<Dish>): kotlin.Result<Dish> = kotlin.Result.success(delivery.payload())

        suspend fun tastes(request: Request<Dish, Dish, SoldOut>): Result<Dish, SoldOut> = Result.ok(request.payload())
    }

    @Test
    fun `a mistake in a handler is mended in Kotlin`(broker: TestBroker) {
        assertThat(mistakes(broker, Apprentice()))
            .contains(
                "Write: suspend fun cook(delivery: Delivery<Dish>): Result<Void, HandlerError>",
                "Write: fun wash(delivery: Delivery<Dish>): Result<Void, HandlerError>, with import io.github.amqpcontract.Result",
                "Write: fun taste(request: Request<Dish, Dish, SoldOut>): Result<Dish, SoldOut>",
                "Apprentice.tastes",
                "looks like a handler",
            ).doesNotContain("public ", "Continuation")
    }

    object Forgetful {
        val FRY: Command<Dish> = Command.of(Queue.classic("fry").deadLetterQueue(), Dish::class.java)
    }

    @Handles(Forgetful::class)
    class Fryer

    @Test
    fun `a missing JvmField is named`(broker: TestBroker) {
        assertThat((Contract.of(Forgetful::class.java).check() as Result.Err).error().toString())
            .contains("Forgetful.FRY", "@JvmField val")
            .doesNotContain("static")
        assertThat(mistakes(broker, Fryer())).contains("with @JvmField").doesNotContain("static")
    }

    private fun mistakes(
        broker: TestBroker,
        handlers: Any,
    ): String =
        (
            Worker
                .builder(CONTRACT)
                .uri(broker.uri())
                .handlers(handlers)
                .start() as Result.Err
        ).error().toString()
}
