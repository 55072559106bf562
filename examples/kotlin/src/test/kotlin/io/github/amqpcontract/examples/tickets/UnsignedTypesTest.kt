package io.github.amqpcontract.examples.tickets

import io.github.amqpcontract.Contract
import io.github.amqpcontract.Event
import io.github.amqpcontract.Exchange
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

class UnsignedTypesTest {
    data class Sales(
        val sold: UInt,
        val left: Int,
    )

    @Test
    fun `the check warns that an unsigned number travels as a signed one`() {
        val sales = Event.of(Exchange.topic("tickets"), "sales", Sales::class.java).externalConsumers()

        val topology = Contract.of(sales).check().getOrThrow()

        assertThat(topology.warnings().toString()).contains("Sales.sold is unsigned").doesNotContain("Sales.left")
    }
}
