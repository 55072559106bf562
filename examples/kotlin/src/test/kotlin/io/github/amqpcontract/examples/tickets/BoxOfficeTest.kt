package io.github.amqpcontract.examples.tickets

import io.github.amqpcontract.Encoded
import io.github.amqpcontract.Result
import io.github.amqpcontract.client.CallError
import io.github.amqpcontract.testkit.AmqpTest
import io.github.amqpcontract.testkit.TestBroker
import io.github.amqpcontract.worker.Delivery
import io.github.amqpcontract.worker.Handler
import io.github.amqpcontract.worker.HandlerError
import io.github.amqpcontract.worker.Handles
import io.github.amqpcontract.worker.Worker
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import java.time.Duration

@AmqpTest
class BoxOfficeTest {
    private val office = BoxOffice(mapOf("opera" to 3))

    @Test
    fun `the demo books one order, dead-letters one and refuses one`(broker: TestBroker) {
        val told = mutableListOf<String>()

        sellTickets(broker) { told.add(it) }

        assertThat(told).containsExactly(
            "T-1 confirmed",
            "T-2 confirmed",
            "T-3 refused: seats: must be greater than 0",
            "T-1 booked for web",
            "dead-lettered: not enough seats",
            "2 seats left",
        )
    }

    @Test
    fun `what another producer leaves out takes its default, and a repeat is booked once`(broker: TestBroker) {
        broker.start(office.worker())

        repeat(2) { broker.publish(order("""{"id": "T-1", "venue": "opera", "handover": {"type": "AtTheDoor"}}""")) }
        broker.awaitQuiet()

        assertThat(office.bookings())
            .containsExactly(TicketOrdered("T-1", "kiosk", "opera", Handover.AtTheDoor, seats = 1, note = null))
    }

    @Test
    fun `a null never reaches a type that cannot hold one`(broker: TestBroker) {
        broker.start(office.worker())

        broker.publish(order("""{"id": "T-1", "venue": null, "handover": {"type": "AtTheDoor"}}"""))

        assertThat(broker.awaitDeadLetter(Tickets.BOOK).reason()).contains("venue: is required")
        assertThat(office.bookings()).isEmpty()
    }

    @Test
    fun `a caller gets the declared error as its sealed case`(broker: TestBroker) {
        broker.start(office.worker())

        val reply = broker.client(Tickets.CONTRACT).call(Tickets.SEATS, SeatsQuery("circus"), Duration.ofSeconds(30))

        assertThat(((reply as Result.Err).error() as CallError.Declared).error()).isEqualTo(SeatsError.UnknownVenue("circus"))
    }

    @Handles(Tickets::class, only = ["BOOK"])
    class Suspending {
        suspend fun book(delivery: Delivery<TicketOrdered>): Result<Void, HandlerError> = Handler.reject(delivery.payload().id)
    }

    @Test
    fun `a suspend function asks for the coroutines that this service lacks`(broker: TestBroker) {
        val builder = Worker.builder(Tickets.CONTRACT).uri(broker.uri()).partial()

        assertThat((builder.handlers(Suspending()).start() as Result.Err).error().toString())
            .contains("Suspending.book", "Add contract-kotlin and kotlinx-coroutines-core")
    }

    private fun order(body: String): Encoded =
        Encoded
            .builder("tickets", "ticket.opera.ordered")
            .header("x-seller", "kiosk")
            .body(body.toByteArray())
            .build()
}
