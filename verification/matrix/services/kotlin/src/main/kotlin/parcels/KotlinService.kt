package parcels

import io.github.amqpcontract.Header
import io.github.amqpcontract.Limits
import io.github.amqpcontract.MessageId
import io.github.amqpcontract.Schema
import jakarta.validation.constraints.NotBlank
import jakarta.validation.constraints.Pattern
import jakarta.validation.constraints.Positive
import jakarta.validation.constraints.Size

sealed interface KotlinPayment {
    data class Card(
        @Pattern(regexp = "[0-9]{4}") val last4: String,
    ) : KotlinPayment

    data object Cash : KotlinPayment
}

data class DataShipment(
    @MessageId val id: String,
    @Header("x-tenant") val tenant: String,
    val region: String,
    @Positive val cents: Long,
    val gift: Boolean,
    @Size(max = 10) val note: String?,
    val priority: Int = 5,
    val tags: List<@NotBlank String>,
    val payment: KotlinPayment,
)

@JvmRecord
data class JvmRecordShipment(
    @MessageId val id: String,
    @Header("x-tenant") val tenant: String,
    val region: String,
    @Positive val cents: Long,
    val gift: Boolean,
    @Size(max = 10) val note: String?,
    val priority: Int = 5,
    val tags: List<@NotBlank String>,
    val payment: KotlinPayment,
)

data class NextDataShipment(
    @MessageId val id: String,
    @Header("x-tenant") val tenant: String,
    val region: String,
    @Positive val cents: Long,
    val gift: Boolean,
    @Size(max = 10) val note: String?,
    val priority: Int = 5,
    val tags: List<@NotBlank String>,
    val payment: KotlinPayment,
    val weight: Int,
    val colour: String = "brown",
)

data class Notice(
    @param:NotBlank val text: String,
    val channel: String? = "web",
)

/** A default stands in for a field that is absent, so a null must be written if it is to arrive as one. */
private fun checkANullBesideADefault() {
    val schema = Schema.of(Notice::class.java)
    for (notice in listOf(Notice("hello"), Notice("hello", channel = null))) {
        val read = schema.encode(notice, Limits.defaults()).flatMap { schema.decode(it) }
        check(read.getOrThrow() == notice) { "$notice was read as $read" }
    }
    check(schema.validate(Notice(" ")).isErr) { "A constraint on the constructor's parameter was not checked" }
}

/** Checks the Kotlin types, and then runs the usual scenario, on the broker that the argument names. */
fun main(arguments: Array<String>) {
    val uri = arguments[0]
    val card = KotlinPayment.Card("1234")

    val dataClass = ShipmentChecks(DataShipment::class.java)
    dataClass.run(
        uri,
        DataShipment("S-1", "acme", "eu", 999, true, "fragile", 1, listOf("glass"), card),
        DataShipment("S-1", "acme", "eu", 999, false, null, 5, listOf(), KotlinPayment.Cash),
    )
    dataClass.checkDiffTo(NextDataShipment::class.java)

    ShipmentChecks(JvmRecordShipment::class.java).run(
        uri,
        JvmRecordShipment("S-1", "acme", "eu", 999, true, "fragile", 1, listOf("glass"), card),
        JvmRecordShipment("S-1", "acme", "eu", 999, false, null, 5, listOf(), KotlinPayment.Cash),
    )

    checkANullBesideADefault()
    PlainService.main(arguments)
}
