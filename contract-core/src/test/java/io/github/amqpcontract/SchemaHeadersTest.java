package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.issues;
import static io.github.amqpcontract.SchemaCalls.message;
import static io.github.amqpcontract.SchemaCalls.roundTrip;
import static io.github.amqpcontract.SchemaCalls.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SchemaHeadersTest {
    private static final UUID ID = UUID.fromString("0b0e4a9c-3f0e-4c57-9d0a-6f1d2c3b4a59");
    private static final Instant NOON = Instant.parse("2030-01-31T12:00:00Z");

    enum Region {
        @JsonProperty("eu")
        EUROPE
    }

    record Sku(@JsonValue String code) {}

    record Order(
            @MessageId UUID id,
            @Header("x-tenant") @NotBlank String tenant,
            Region region,
            @Positive BigDecimal total,
            Optional<String> note) {}

    record Typed(
            @Header("count") long count,
            @Header("region") Region region,
            @Header("id") UUID id,
            @Header("at") Instant at,

            @Header("day") @JsonFormat(pattern = "dd.MM.uuuu")
            LocalDate day,

            @Header("price") BigDecimal price,
            @Header("sku") Sku sku,
            @Header("flag") Optional<Boolean> flag,
            @Header("rank") OptionalInt rank,
            @Header("note") @Nullable String note) {}

    record Counted(@Header("n") long n) {}

    record Small(@Header("n") byte n) {}

    record Stamped(@Header("at") Instant at) {}

    sealed interface Change {
        record Added(@Header("by") String user, @MessageId long id, Region region) implements Change {}

        record Removed(Region region, Optional<String> why) implements Change {}
    }

    @Test
    void namesTheHeadersOfItsComponents() {
        assertThat(Schema.of(Order.class).headerNames()).containsExactly("x-tenant");
    }

    @Test
    void sendsAHeaderOutsideTheBodyAndTheIdInsideIt() {
        Order order = new Order(ID, "acme", Region.EUROPE, new BigDecimal("0.10"), Optional.empty());
        assertThat(roundTrip(Order.class, order)).isEqualTo("{'id':'" + ID + "','region':'eu','total':0.10}");
        Encoded encoded = write(Order.class, order).getOrThrow();
        assertThat(encoded.headers()).isEqualTo(Map.of("x-tenant", "acme"));
        assertThat(encoded.contentType()).contains("application/json");
        assertThat(Schema.of(Order.class).messageId(order)).contains(ID.toString());
        assertThat(Schema.of(Order.class).messageId(null)).isEmpty();
        assertThat(Schema.of(Order.class).headerNames()).containsExactly("x-tenant");
    }

    @Test
    void checksAHeadersConstraints() {
        assertThat(issues(write(Order.class, new Order(ID, " ", Region.EUROPE, BigDecimal.ZERO, Optional.empty()))))
                .containsExactly("headers.x-tenant: must not be blank", "total: must be greater than 0");
    }

    @Test
    void writesEachScalarAsAnAmqpValue() {
        Typed typed = new Typed(
                7,
                Region.EUROPE,
                ID,
                NOON,
                LocalDate.of(2030, 1, 31),
                new BigDecimal("1.50"),
                new Sku("S-1"),
                Optional.of(true),
                OptionalInt.empty(),
                null);
        assertThat(roundTrip(Typed.class, typed)).isEqualTo("{}");
        assertThat(write(Typed.class, typed).getOrThrow().headers())
                .isEqualTo(Map.of(
                        "count",
                        7L,
                        "region",
                        "eu",
                        "id",
                        ID.toString(),
                        "at",
                        NOON.toString(),
                        "day",
                        "31.01.2030",
                        "price",
                        "1.50",
                        "sku",
                        "S-1",
                        "flag",
                        true));
    }

    @Test
    void theBodyCannotStandInForAHeader() {
        assertThat(issue(SchemaCalls.read(Counted.class, "{'n':1}"))).isEqualTo("headers.n: is required");
        assertThat(Schema.of(Counted.class)
                        .decode(message("{'n':{'a':[]}}").header("n", 2).build()))
                .isEqualTo(Result.ok(new Counted(2)));
    }

    @Test
    void readsAWholeNumberOfAnyWidth() {
        for (Object five : List.<Object>of((byte) 5, (short) 5, 5, 5L, 5f, 5d, new BigDecimal(5))) {
            assertThat(header(Counted.class, "n", five)).isEqualTo(Result.ok(new Counted(5)));
        }
        assertThat(header(Stamped.class, "at", Date.from(NOON))).isEqualTo(Result.ok(new Stamped(NOON)));
    }

    @Test
    void neverCoercesAHeader() {
        for (Object wrong : List.of("5", 5.5, 1e18, Double.NaN, true, new byte[1], List.of(5), Map.of())) {
            assertThat(issue(header(Counted.class, "n", wrong))).startsWith("headers.n: must be a whole number");
        }
        assertThat(issue(header(Small.class, "n", 200))).contains("-128 to 127");
        assertThat(issue(header(Stamped.class, "at", 1_900_000_000L))).contains("ISO-8601");
    }

    @Test
    void eachCaseOfASealedRootHasItsOwnHeadersAndId() {
        Change added = new Change.Added("ann", 42, Region.EUROPE);
        Change removed = new Change.Removed(Region.EUROPE, Optional.empty());
        assertThat(roundTrip(Change.class, added)).isEqualTo("{'type':'Added','id':42,'region':'eu'}");
        assertThat(roundTrip(Change.class, removed)).isEqualTo("{'type':'Removed','region':'eu'}");
        assertThat(Schema.of(Change.class).messageId(added)).contains("42");
        assertThat(Schema.of(Change.class).messageId(removed)).isEmpty();
    }

    @Test
    void aKeyTakesARequiredScalarThatEveryCaseHas() {
        Schema<Change> changes = Schema.of(Change.class);
        assertThat(changes.keyProblem("region")).isEmpty();
        assertThat(changes.keyValue(new Change.Added("ann", 1, Region.EUROPE), "region"))
                .contains("eu");
        assertThat(changes.keyValue(new Change.Added("ann", 1, null), "region")).isEmpty();
        assertThat(changes.keyProblem("id").orElseThrow()).contains("Removed has no component \"id\"");
        assertThat(Schema.of(Order.class).keyProblem("note").orElseThrow()).contains("may be absent");
        assertThat(Schema.of(Order.class).keyProblem("total").orElseThrow()).contains("is a BigDecimal");
        assertThat(Schema.of(Typed.class).keyProblem("sku")).isEmpty();
    }

    private static <T> Result<T, ValidationError> header(Class<T> type, String name, Object value) {
        return Schema.of(type).decode(message("{}").header(name, value).build());
    }
}
