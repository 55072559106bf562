package io.github.amqpcontract.examples.tickets

import com.fasterxml.jackson.annotation.JsonAlias
import io.github.amqpcontract.DeadLetter
import io.github.amqpcontract.Encoded
import io.github.amqpcontract.Schema
import io.github.amqpcontract.Sensitive
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

class SensitivePropertiesTest {
    @JvmInline
    value class Email(
        @Sensitive val address: String,
    )

    @JvmInline
    value class Pin(
        val digits: String,
    )

    data class Guest(
        val seat: Int,
        @Sensitive @field:JsonAlias("mobile") val phone: String?,
        @get:Sensitive val isMinor: Boolean,
        @Sensitive val pin: Pin,
        val email: Email,
        val others: List<Email>,
    )

    @Test
    fun `masks marked properties and value classes that mark their content`() {
        val body = """{"seat":1,"phone":"a","mobile":"b","isMinor":true,"pin":"c","email":"d","others":["e"]}"""
        val letter = DeadLetter.of(Encoded.builder("", "").body(body.toByteArray()).build())

        val masked = letter.masked(Schema.of(Guest::class.java)).raw()

        assertThat(String(masked.body()))
            .isEqualTo("""{"seat":1,"phone":"***","mobile":"***","isMinor":"***","pin":"***","email":"***","others":"***"}""")
    }
}
