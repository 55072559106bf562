package io.github.amqpcontract.examples.tickets

import io.github.amqpcontract.Contract
import io.github.amqpcontract.Event
import io.github.amqpcontract.Exchange
import io.github.amqpcontract.Header
import io.github.amqpcontract.MessageId
import io.github.amqpcontract.Queue
import io.github.amqpcontract.Retry
import io.github.amqpcontract.Rpc
import io.github.amqpcontract.Subscription
import jakarta.validation.constraints.Email
import jakarta.validation.constraints.Positive

data class TicketOrdered(
    @MessageId val id: String,
    @Header("x-seller") val seller: String,
    val venue: String,
    val handover: Handover,
    @Positive val seats: Int = 1,
    val note: String? = null,
)

sealed interface Handover {
    data class ByEmail(
        @Email val address: String,
    ) : Handover

    data object AtTheDoor : Handover
}

data class SeatsQuery(
    val venue: String,
)

data class SeatsLeft(
    val seats: Int,
)

sealed interface SeatsError {
    data class UnknownVenue(
        val venue: String,
    ) : SeatsError
}

/** The contract. `@JvmField` makes each part a public static field, which is what `Contract.of` reads. */
object Tickets {
    private val BOOKING = Queue.quorum("booking").retry(Retry.ttlBackoff()).deadLetterQueue()

    @JvmField
    val ORDERED: Event<TicketOrdered> =
        Event.of(Exchange.topic("tickets"), "ticket.{venue}.ordered", TicketOrdered::class.java)

    @JvmField
    val BOOK: Subscription<TicketOrdered> = ORDERED.consumedBy(BOOKING)

    @JvmField
    val SEATS: Rpc<SeatsQuery, SeatsLeft, SeatsError> =
        Rpc.of(Queue.classic("seats").dropPoison(), SeatsQuery::class.java, SeatsLeft::class.java, SeatsError::class.java)

    @JvmField
    val CONTRACT: Contract = Contract.of(Tickets::class.java)
}
