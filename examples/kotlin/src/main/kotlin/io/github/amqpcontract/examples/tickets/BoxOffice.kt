package io.github.amqpcontract.examples.tickets

import io.github.amqpcontract.Result
import io.github.amqpcontract.worker.Delivery
import io.github.amqpcontract.worker.Handler
import io.github.amqpcontract.worker.HandlerError
import io.github.amqpcontract.worker.Handles
import io.github.amqpcontract.worker.Request
import io.github.amqpcontract.worker.Worker

/** Books seats, in memory. Bookings are kept by order, so an order that is delivered twice is booked once. */
@Handles(Tickets::class)
class BoxOffice(
    private val capacities: Map<String, Int>,
) {
    private val booked = LinkedHashMap<String, TicketOrdered>()

    fun worker(): Worker.Builder = Worker.builder(Tickets.CONTRACT).handlers(this)

    @Synchronized
    fun bookings(): List<TicketOrdered> = booked.values.toList()

    @Synchronized
    fun book(delivery: Delivery<TicketOrdered>): Result<Void, HandlerError> {
        val order = delivery.payload()
        if (order.id !in booked && order.seats > (seatsLeft(order.venue) ?: 0)) {
            return Handler.reject("not enough seats")
        }
        booked[order.id] = order
        return Result.ok()
    }

    fun seats(request: Request<SeatsQuery, SeatsLeft, SeatsError>): Result<SeatsLeft, SeatsError> {
        val venue = request.payload().venue
        return when (val seats = seatsLeft(venue)) {
            null -> Result.err(SeatsError.UnknownVenue(venue))
            else -> Result.ok(SeatsLeft(seats))
        }
    }

    private fun seatsLeft(venue: String): Int? = capacities[venue]?.minus(bookings().filter { it.venue == venue }.sumOf { it.seats })
}
