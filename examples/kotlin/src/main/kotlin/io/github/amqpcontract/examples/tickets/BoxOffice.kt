package io.github.amqpcontract.examples.tickets

import io.github.amqpcontract.Result
import io.github.amqpcontract.worker.Handler
import io.github.amqpcontract.worker.HandlerError
import io.github.amqpcontract.worker.Worker

/** Books seats, in memory. Bookings are kept by order, so an order that is delivered twice is booked once. */
class BoxOffice(
    private val capacities: Map<String, Int>,
) {
    private val booked = LinkedHashMap<String, TicketOrdered>()

    fun worker(): Worker.Builder =
        Worker
            .builder(Tickets.CONTRACT)
            .handle(Tickets.BOOK) { delivery -> book(delivery.payload()) }
            .serve(Tickets.SEATS) { request -> answer(request.payload()) }

    @Synchronized
    fun bookings(): List<TicketOrdered> = booked.values.toList()

    @Synchronized
    private fun book(order: TicketOrdered): Result<Void, HandlerError> {
        if (order.id !in booked && order.seats > (seatsLeft(order.venue) ?: 0)) {
            return Handler.reject("not enough seats")
        }
        booked[order.id] = order
        return Result.ok()
    }

    private fun answer(query: SeatsQuery): Result<SeatsLeft, SeatsError> =
        when (val seats = seatsLeft(query.venue)) {
            null -> Result.err(SeatsError.UnknownVenue(query.venue))
            else -> Result.ok(SeatsLeft(seats))
        }

    private fun seatsLeft(venue: String): Int? = capacities[venue]?.minus(bookings().filter { it.venue == venue }.sumOf { it.seats })
}
