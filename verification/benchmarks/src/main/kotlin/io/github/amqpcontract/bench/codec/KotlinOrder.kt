package io.github.amqpcontract.bench.codec

import com.fasterxml.jackson.annotation.JsonProperty
import jakarta.validation.constraints.NotBlank
import jakarta.validation.constraints.NotEmpty
import jakarta.validation.constraints.Positive
import jakarta.validation.constraints.PositiveOrZero
import jakarta.validation.constraints.Size
import java.math.BigDecimal

/** The names let Jackson read it without its module for Kotlin, so that it is as quick as with a record. */
data class KotlinOrder(
    @param:JsonProperty("serial") @field:PositiveOrZero val serial: Int,
    @param:JsonProperty("customer") @field:NotBlank val customer: String,
    @param:JsonProperty("currency") @field:Size(min = 3, max = 3) val currency: String = "EUR",
    @param:JsonProperty("total") @field:Positive val total: BigDecimal,
    @param:JsonProperty("lines") @field:NotEmpty val lines: List<Line>,
) {
    data class Line(
        @param:JsonProperty("sku") @field:NotBlank val sku: String,
        @param:JsonProperty("quantity") @field:Positive val quantity: Int,
        @param:JsonProperty("cents") @field:PositiveOrZero val cents: Long,
    )
}
