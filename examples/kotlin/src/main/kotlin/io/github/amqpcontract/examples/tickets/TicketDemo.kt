package io.github.amqpcontract.examples.tickets

import io.github.amqpcontract.Result
import io.github.amqpcontract.testkit.TestBroker
import java.time.Duration

/** `./run demo kotlin` starts here. */
fun main() {
    System.err.println("Starting a private RabbitMQ...")
    TestBroker.open().use { broker -> sellTickets(broker, ::println) }
}

/** Books one order, has one dead-lettered and one refused, and asks how many seats are left. */
fun sellTickets(
    broker: TestBroker,
    tell: (String) -> Unit,
) {
    val office = BoxOffice(mapOf("opera" to 3))
    broker.start(office.worker())
    val client = broker.client(Tickets.CONTRACT)

    val orders =
        listOf(
            TicketOrdered("T-1", "web", "opera", Handover.ByEmail("buyer@example.org")),
            TicketOrdered("T-2", "web", "opera", Handover.AtTheDoor, seats = 40),
            TicketOrdered("T-3", "web", "opera", Handover.AtTheDoor, seats = 0),
        )
    for (order in orders) {
        when (val sent = client.publish(Tickets.ORDERED, order)) {
            is Result.Ok -> tell("${order.id} confirmed")
            is Result.Err -> tell("${order.id} refused: ${sent.error()}")
            is Result.Defect -> tell("${order.id} not confirmed: ${sent.cause().message}")
        }
    }

    broker.awaitQuiet()
    office.bookings().forEach { tell("${it.id} booked for ${it.seller}") }
    tell("dead-lettered: ${broker.awaitDeadLetter(Tickets.BOOK).reason()}")

    val left = client.call(Tickets.SEATS, SeatsQuery("opera"), Duration.ofSeconds(30)).getOrThrow()
    tell("${left.seats} seats left")
}
