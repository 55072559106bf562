package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** One order, as each kind of producer writes it. */
class SchemaProducersTest {
    enum Status {
        PAID,
        OPEN
    }

    record Order(
            String orderId,
            Instant placedAt,
            BigDecimal total,
            int grams,
            Status status,
            boolean gift,
            Optional<String> note,
            List<String> tags,
            Map<String, Integer> stock) {}

    private static final Order ORDER = new Order(
            "é😀",
            Instant.parse("2026-03-04T09:40:01.123Z"),
            new BigDecimal("149.90"),
            1200,
            Status.PAID,
            true,
            Optional.empty(),
            List.of(),
            Map.of());

    private static final Schema<Order> STRICT = Schema.of(Order.class);

    @Test
    void jacksonWithItsDefaultsNeedsALenientSchemaForItsNumericTime() throws IOException {
        ObjectMapper jackson = new ObjectMapper().registerModules(new Jdk8Module(), new JavaTimeModule());
        assertOnlyLenientReads(jackson.writeValueAsString(ORDER), "placedAt: must be ISO-8601 text");
        assertReads(jackson.copy()
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
                .writeValueAsString(ORDER));
    }

    /** Recorded from Python 3.11: {@code json.dumps(order, default=str)}, and {@code model_dump_json()} of Pydantic 2. */
    @Test
    void python() {
        assertReads(
                "{'order_id': '\\u00e9\\ud83d\\ude00', 'placed_at': '2026-03-04 10:40:01.123000+01:00', 'total': 149.9, 'grams': 1200.0, 'status': 'paid', 'gift': true, 'note': null, 'tags': [], 'stock': {}}");
        assertOnlyLenientReads(
                "{'order_id':'é😀','placed_at':'2026-03-04T10:40:01.123000+01:00','total':'149.90','grams':1200,'status':'paid','gift':true,'note':null,'tags':[],'stock':{}}",
                "total: must be a number, not text");
    }

    /** Recorded from Node 20: {@code JSON.stringify(order)}. */
    @Test
    void node() {
        assertReads(
                "{'orderId':'é😀','placedAt':'2026-03-04T09:40:01.123Z','total':149.9,'grams':1200,'status':'PAID','gift':true,'tags':[],'stock':{}}");
    }

    /** Written out as System.Text.Json writes by default, and as MassTransit does, whose decimals are text. */
    @Test
    void dotNet() {
        String body =
                "{'OrderId':'\\u00E9\\uD83D\\uDE00','PlacedAt':'2026-03-04T10:40:01.1230000+01:00','Total':149.90,'Grams':1200,'Status':'Paid','Gift':true,'Note':null,'Tags':[],'Stock':{}}";
        assertReads(body);
        assertReads("\uFEFF" + body.replace(",", ",\r\n  "));
        assertOnlyLenientReads(body.replace("149.90", "'149.90'"), "total: must be a number, not text");
        assertThat(issue(STRICT.lenient()
                        .decode(message(body.replace("'Paid'", "0")).build())))
                .isEqualTo("status: must be one of OPEN, PAID");
    }

    /** Written out as encoding/json writes a struct with no tags. A nil slice or map is null. */
    @Test
    void go() {
        assertOnlyLenientReads(
                "{'OrderID':'é😀','PlacedAt':'2026-03-04T10:40:01.123+01:00','Total':149.9,'Grams':1200,'Status':'paid','Gift':true,'Note':null,'Tags':null,'Stock':null}\n",
                "tags: is required");
    }

    /** Written out as json_encode writes: an empty map is an array, and the format letter O has no colon. */
    @Test
    void php() {
        assertReads(
                "{'order_id':'\\u00e9\\ud83d\\ude00','placed_at':'2026-03-04T10:40:01.123+0100','total':149.9,'grams':1200.0,'status':'paid','gift':true,'note':null,'tags':[],'stock':[]}");
    }

    private static void assertReads(String body) {
        Schema<Order> lenient = Schema.of(Order.class).lenient();
        assertReads(STRICT, body);
        assertReads(lenient, body);
    }

    private static void assertOnlyLenientReads(String body, String refusal) {
        assertThat(SchemaCalls.issues(STRICT.decode(message(body).build())).get(0))
                .startsWith(refusal);
        assertReads(STRICT.lenient(), body);
    }

    private static void assertReads(Schema<Order> schema, String body) {
        assertThat(schema.decode(message(body).build()).getOrThrow())
                .usingRecursiveComparison()
                .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
                .isEqualTo(ORDER);
    }
}
