package io.github.amqpcontract.examples.tickets

import com.fasterxml.jackson.annotation.JsonFormat
import com.fasterxml.jackson.annotation.JsonProperty
import com.fasterxml.jackson.annotation.JsonValue
import com.fasterxml.jackson.databind.ObjectMapper
import com.fasterxml.jackson.databind.annotation.JsonSerialize
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer
import io.github.amqpcontract.Contract
import io.github.amqpcontract.Encoded
import io.github.amqpcontract.Event
import io.github.amqpcontract.Exchange
import io.github.amqpcontract.Header
import io.github.amqpcontract.Limits
import io.github.amqpcontract.MessageId
import io.github.amqpcontract.Schema
import io.github.amqpcontract.tools.AsyncApi
import jakarta.validation.constraints.Max
import jakarta.validation.constraints.NotBlank
import jakarta.validation.constraints.Size
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import java.time.Instant
import kotlin.time.Duration
import kotlin.time.Duration.Companion.days
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.nanoseconds
import kotlin.time.Duration.Companion.seconds

/** A value class travels as the value inside it, wherever it stands. JSON is written with single quotes. */
class ValueClassesTest {
    @JvmInline
    value class Seat(
        val number: Int,
    ) {
        init {
            require(number > 0) { "seats count from 1" }
        }
    }

    @JvmInline
    value class Row(
        @field:Size(max = 2) private val letters: String,
    )

    @JvmInline
    value class Aisle(
        val seat: Seat,
    )

    @JvmInline
    value class Interval(
        val length: Duration,
    )

    data class Show(
        val length: Duration,
    )

    data class Timing(
        val doors: Duration?,
        val acts: List<Duration>,
        val interval: Interval,
        val encore: Duration = 5.seconds,
    )

    data class Sales(
        val boxes: UByte,
        val rows: UShort,
        val sold: UInt,
        val cents: ULong,
    )

    data class Booking(
        val seat: Seat,
        @field:NotBlank val row: Row,
        val spare: Seat? = null,
        val backRow: Row? = null,
        val party: List<Seat> = listOf(),
        val names: Map<Seat, String> = mapOf(),
        val aisle: Aisle = Aisle(Seat(1)),
    )

    @Test
    fun `a duration travels as ISO text`() {
        assertThat(roundTrip(Show(100.milliseconds))).isEqualTo("{'length':'PT0.1S'}")
        assertThat(roundTrip(Timing(2.seconds, listOf(1.nanoseconds), Interval(90.seconds))))
            .isEqualTo("{'doors':'PT2S','acts':['PT0.000000001S'],'interval':'PT1M30S','encore':'PT5S'}")
        listOf(Duration.ZERO, (-500).milliseconds, (-90_001).milliseconds, 100_000.days, Duration.INFINITE, -Duration.INFINITE)
            .forEach { roundTrip(Show(it)) }
        assertThat(read<Timing>("{'acts':[],'interval':'PT1S'}").getOrThrow())
            .isEqualTo(Timing(null, listOf(), Interval(1.seconds)))
    }

    @Test
    fun `a number for a duration is refused with the cause, as is the one that earlier releases wrote`() {
        for (number in listOf("100", "200000000")) {
            assertThat(read<Show>("{'length':$number}").toString()).contains("Err", "length", "ISO-8601", "internal form")
        }
        for (value in listOf("200000000", "'200000000'")) {
            val lenient = Schema.of(Show::class.java).lenient()
            assertThat(lenient.decode(message("{'length':$value}")).toString()).contains("Err", "ISO-8601")
        }
    }

    @Test
    fun `an unsigned number travels as the number that it is`() {
        assertThat(roundTrip(Sales(UByte.MAX_VALUE, UShort.MAX_VALUE, UInt.MAX_VALUE, ULong.MAX_VALUE)))
            .isEqualTo("{'boxes':255,'rows':65535,'sold':4294967295,'cents':18446744073709551615}")
        assertThat(read<Sales>("{'boxes':1,'rows':2,'sold':3,'cents':4}").getOrThrow()).isEqualTo(Sales(1u, 2u, 3u, 4u))
        assertThat(read<Sales>("{'boxes':256,'rows':2,'sold':3,'cents':4}").toString()).contains("Err", "boxes", "0 to 255")
    }

    @Test
    fun `the negative number that earlier releases wrote for a large one is refused with the cause`() {
        assertThat(read<Sales>("{'boxes':1,'rows':2,'sold':-1,'cents':4}").toString())
            .contains("Err", "sold", "0 to 4294967295", "signed")
    }

    @Test
    fun `a value class is carried in a property, a list and a map`() {
        val booking = Booking(Seat(1), Row("A"), Seat(2), Row("B"), listOf(Seat(3)), mapOf(Seat(4) to "Ann"), Aisle(Seat(5)))

        assertThat(roundTrip(booking))
            .isEqualTo("{'seat':1,'row':'A','spare':2,'backRow':'B','party':[3],'names':{'4':'Ann'},'aisle':5}")
        assertThat(read<Booking>("{'seat':1,'row':'A','spare':null,'backRow':null}").getOrThrow())
            .isEqualTo(Booking(Seat(1), Row("A")))
        assertThat(read<Booking>("{'seat':null}").toString()).contains("seat: is required", "row: is required")
        assertThat(read<Booking>("{'seat':1,'row':'A','party':[null]}").toString()).contains("party[0]: is required")
    }

    @Test
    fun `its init block runs wherever it stands`() {
        for (wrong in listOf("'spare':0", "'party':[0]", "'names':{'0':'Ann'}", "'aisle':0")) {
            assertThat(read<Booking>("{'seat':1,'row':'A',$wrong}").toString()).contains("Err", "seats count from 1")
        }
        assertThat(read<Booking>("{'seat':0,'row':'A'}").toString())
            .contains("seat: was refused by the constructor of Seat", "seats count from 1")
    }

    @Test
    fun `constraints inside it and on its property are checked`() {
        assertThat(read<Booking>("{'seat':1,'row':'ABC'}").toString()).contains("Err", "row: size must be")
        assertThat(read<Booking>("{'seat':1,'row':' '}").toString()).contains("Err", "row: must not be blank")
        assertThat(Schema.of(Booking::class.java).validate(Booking(Seat(1), Row("ABC"))).isErr).isTrue()
    }

    data class Scan(
        @MessageId val ticket: UInt,
        @Header("x-seat") val seat: Seat,
        @Header("x-wait") val wait: Duration,
        @Header("x-count") val count: ULong?,
    )

    @Test
    fun `it travels the same way in a header, the id and the key`() {
        val scan = Scan(UInt.MAX_VALUE, Seat(7), 100.milliseconds, ULong.MAX_VALUE)
        val scanned = Event.of(Exchange.topic("tickets"), "scanned.{ticket}.{seat}", Scan::class.java)

        val sent = scanned.message(scan).encode().getOrThrow()

        assertThat(sent.messageId()).contains("4294967295")
        assertThat(sent.routingKey()).isEqualTo("scanned.4294967295.7")
        assertThat(sent.headers())
            .containsAllEntriesOf(mapOf("x-seat" to 7, "x-wait" to "PT0.1S", "x-count" to "18446744073709551615"))
        assertThat(scanned.schema().decode(sent).getOrThrow()).isEqualTo(scan)
        assertThat(scanned.schema().decode(sent.toBuilder().header("x-seat", 0).build()).toString())
            .contains("headers.x-seat", "seats count from 1")
        assertThat(scanned.schema().decode(sent.toBuilder().header("x-wait", 200_000_000L).build()).toString())
            .contains("headers.x-wait", "internal form")
    }

    @JvmInline
    value class Start(
        @get:JsonValue val at: Instant,
    )

    data class Annotated(
        @field:JsonFormat(shape = JsonFormat.Shape.NUMBER_INT) val start: Start,
        @field:JsonFormat(shape = JsonFormat.Shape.STRING) val cents: ULong,
        @field:JsonProperty("how_long", defaultValue = "PT1H") val length: Duration,
    )

    @Test
    fun `a property's annotations apply to the value inside`() {
        val annotated = Annotated(Start(Instant.ofEpochMilli(1_772_617_201_123)), 5u, 3600.seconds)

        assertThat(roundTrip(annotated)).contains("'start':1772617201123", "'cents':'5'", "'how_long':'PT1H'")
        assertThat(read<Annotated>("{'start':1772617201123,'cents':'5'}").getOrThrow()).isEqualTo(annotated)
    }

    data class Preferences(
        var reminder: Duration = 1.seconds,
        var seat: Seat = Seat(1),
    )

    @Test
    fun `a class of variables with defaults keeps its properties' names`() {
        assertThat(roundTrip(Preferences(2.seconds, Seat(3)))).isEqualTo("{'reminder':'PT2S','seat':3}")
    }

    @Test
    fun `the names that earlier releases gave those properties are not passed over`() {
        assertThat(read<Preferences>("{'seat-0SUUUXw':3}").getOrThrow()).isEqualTo(Preferences(seat = Seat(3)))
        assertThat(read<Preferences>("{'seat-0SUUUXw':3,'reminder-UwyO8pc':4000000000}").toString())
            .contains("Err", "reminder", "internal form")
    }

    @JvmInline
    value class Flag(
        val on: Boolean,
    )

    @JvmInline
    value class Guests(
        val names: List<String?>,
    )

    sealed interface Pass {
        data class Day(
            val gate: Seat,
        ) : Pass
    }

    @JvmInline
    value class Entry(
        val pass: Pass,
    )

    data class Party(
        val isPrivate: Flag,
        val guests: Guests,
        val entry: Entry,
    )

    @Test
    fun `its content can be a boolean, a list or a sealed type`() {
        assertThat(roundTrip(Party(Flag(true), Guests(listOf("Ann", null)), Entry(Pass.Day(Seat(2))))))
            .isEqualTo("{'isPrivate':true,'guests':['Ann',null],'entry':{'type':'Day','gate':2}}")
    }

    @JvmInline
    value class Acts(
        val all: List<Act>,
    )

    data class Act(
        val parts: Acts,
    ) {
        val length: Duration get() = 1.seconds
    }

    @Test
    fun `it can hold the class that holds it, and be computed`() {
        assertThat(roundTrip(Act(Acts(listOf(Act(Acts(listOf())))))))
            .isEqualTo("{'parts':[{'parts':[],'length':'PT1S'}],'length':'PT1S'}")
    }

    data class Hold(
        val seat: Seat,
        private val wait: Duration = 1.seconds,
    )

    @Test
    fun `the check warns of a private property that would come back as its default`() {
        assertThat(
            contract<Hold>()
                .check()
                .getOrThrow()
                .warnings()
                .toString(),
        ).contains("Hold.wait is private")
    }

    @Test
    fun `the exported schema says what is sent`() {
        assertThat(exported<Show>("length")).isEqualTo("{'type':'string','format':'iso-duration'}")
        assertThat(exported<Timing>("encore"))
            .isEqualTo("{'type':'string','format':'iso-duration','default':'PT5S','x-always-sent':true}")
        assertThat(exported<Sales>("sold")).isEqualTo("{'type':'integer','format':'int64','minimum':0,'maximum':4294967295}")
        assertThat(exported<Booking>("seat")).isEqualTo("{'type':'integer','format':'int32'}")
        assertThat(exported<Booking>("row")).contains("'maxLength':2", "'pattern'")
        assertThat(exported<Booking>("party")).contains("'items':{'type':'integer','format':'int32'}")
        assertThat(exported<Annotated>("start")).contains("'x-unit':'milliseconds'")
    }

    @JvmInline
    value class Box<T>(
        val content: T,
    )

    @JvmInline
    @JsonSerialize(using = ToStringSerializer::class)
    value class Price(
        val cents: Long,
    )

    sealed interface Payment {
        @JvmInline
        value class Voucher(
            val code: String,
        ) : Payment
    }

    @Suppress("FINAL_UPPER_BOUND")
    data class Bounded<T : Row>(
        val row: T,
    )

    data class Unfit(
        val bounded: Bounded<Row>,
        val box: Box<Long>,
        val outcome: Result<String>,
        val price: Price,
        val payment: Payment,
        @field:Max(100) val sold: UInt,
        @field:JsonFormat(shape = JsonFormat.Shape.NUMBER_INT) val length: Duration,
        @param:NotBlank val name: String,
        @field:JsonSerialize(using = ToStringSerializer::class) val cents: ULong,
    )

    @Test
    fun `what cannot be carried rightly fails the check`() {
        assertThat(contract<Unfit>().check().toString())
            .contains("Err", "Unfit.box", "Unfit.outcome", "Unfit.price", "Unfit.payment", "Unfit.sold", "Unfit.length")
            .contains("Unfit.name", "Unfit.cents", "Bounded.row")
    }

    @Test
    fun `the check has no warning for what is carried`() {
        for (contract in listOf(contract<Timing>(), contract<Sales>(), contract<Booking>(), contract<Scan>(), contract<Preferences>())) {
            assertThat(contract.check().getOrThrow().warnings()).isEmpty()
        }
    }

    private fun message(json: String) = Encoded.builder("", "").body(json.replace('\'', '"').toByteArray()).build()

    private inline fun <reified T : Any> read(json: String) = Schema.of(T::class.java).decode(message(json))

    private inline fun <reified T : Any> roundTrip(payload: T): String {
        val schema = Schema.of(T::class.java)
        val encoded = schema.encode(payload, Limits.defaults()).getOrThrow()
        assertThat(schema.decode(encoded).getOrThrow()).isEqualTo(payload)
        return String(encoded.body()).replace('"', '\'')
    }

    private inline fun <reified T : Any> contract() =
        Contract.of(Event.of(Exchange.topic("tickets"), "news", T::class.java).externalConsumers())

    private inline fun <reified T : Any> exported(property: String) =
        ObjectMapper()
            .readTree(AsyncApi.of(contract<T>()).json().getOrThrow())
            .at("/components/schemas/${T::class.java.simpleName}/properties/$property")
            .toString()
            .replace('"', '\'')
}
