package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.message;
import static io.github.amqpcontract.SchemaCalls.read;
import static io.github.amqpcontract.SchemaCalls.roundTrip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What Jackson's annotations call a default is what a reader fills in. */
class SchemaDefaultsTest {
    record Address(
            String street,
            @JsonProperty(defaultValue = "GB") String country) {}

    @Test
    void aMissingFieldGetsItsDefaultValue() {
        assertThat(read(Address.class, "{'street':'Strand'}")).isEqualTo(Result.ok(new Address("Strand", "GB")));
        assertThat(read(Address.class, "{'street':'Strand','Country':'FR'}"))
                .isEqualTo(Result.ok(new Address("Strand", "FR")));
        assertThat(issue(read(Address.class, "{}"))).isEqualTo("street: is required");
        assertThat(issue(read(Address.class, "{'street':'Strand','country':null}")))
                .isEqualTo("country: is required");
    }

    @Test
    void aMessageThatIsMadeByHandReadsLikeOneThatWasEncoded() {
        Schema<Address> schema = Schema.of(Address.class);
        Encoded sent =
                schema.encode(new Address("Strand", "GB"), Limits.defaults()).getOrThrow();

        Encoded foreign = Encoded.builder("shop", "address.changed")
                .body("{\"street\":\"Strand\"}".getBytes(UTF_8))
                .header("x-tenant", "acme")
                .build();
        Result<Address, ValidationError> read = schema.decode(foreign);

        assertThat(read.getOrThrow()).isEqualTo(schema.decode(sent).getOrThrow());
    }

    record Code(@JsonValue String text) {}

    record Settings(
            @JsonProperty(defaultValue = "7") int floor,
            @JsonProperty(defaultValue = "7") String door,
            @JsonProperty(defaultValue = "7") Code code,
            @JsonProperty(defaultValue = "0.10") BigDecimal rate,
            @JsonProperty(defaultValue = "PT5S") Duration pause,
            @JsonProperty(defaultValue = "FREE") Plan plan,
            @JsonProperty(defaultValue = "[\"a\"]") List<String> tags,

            @JsonProperty(defaultValue = "{\"street\":\"Strand\"}")
            Address address,

            @JsonProperty(defaultValue = "3") @Header("x-level")
            int level) {}

    @Test
    void aDefaultValueIsReadAsItsFieldsType() {
        Settings expected = new Settings(
                7,
                "7",
                new Code("7"),
                new BigDecimal("0.10"),
                Duration.ofSeconds(5),
                Plan.FREE,
                List.of("a"),
                new Address("Strand", "GB"),
                3);

        assertThat(read(Settings.class, "{}")).isEqualTo(Result.ok(expected));
        assertThat(Schema.of(Settings.class).lenient().decode(message("{}").build()))
                .isEqualTo(Result.ok(expected));
    }

    static final class Bean {
        @JsonProperty(defaultValue = "GB")
        public String country;

        @JsonProperty(defaultValue = "1")
        public int quantity = 2;
    }

    @Test
    void aBeansOwnInitializerComesFirst() {
        Bean bean = read(Bean.class, "{}").getOrThrow();

        assertThat(bean.country).isEqualTo("GB");
        assertThat(bean.quantity).isEqualTo(2);
    }

    record Flat(@JsonProperty(defaultValue = "7") Optional<Integer> floor) {}

    @Test
    void aValueThatWasSentAsAbsentStaysAbsent() {
        assertThat(roundTrip(Flat.class, new Flat(Optional.empty()))).isEqualTo("{}");
    }

    record Senseless(
            @JsonProperty(defaultValue = "many") int count,

            @JsonProperty(defaultValue = "high") @Header("x-level")
            int level) {}

    @Test
    void aDefaultValueThatCannotBeReadFailsTheCheck() {
        assertThat(Schema.of(Senseless.class).problems())
                .satisfiesExactly(
                        count -> assertThat(count).contains("Senseless.count", "defaultValue", "whole number"),
                        level -> assertThat(level).contains("Senseless.level", "defaultValue", "whole number"));
    }

    enum Plan {
        FREE,
        @JsonEnumDefaultValue
        OTHER
    }

    enum Grade {
        GOOD(10),
        @JsonEnumDefaultValue
        UNRATED(0);

        @JsonValue
        final int points;

        Grade(int points) {
            this.points = points;
        }
    }

    record Account(
            Plan plan,
            Grade grade,
            Map<Plan, Integer> seats,
            @Header("x-plan") Plan billed) {}

    @Test
    void anUnknownEnumValueIsReadAsTheDefaultConstant() {
        Encoded newer = message("{'plan':'GOLD','grade':5,'seats':{'GOLD':1}}")
                .header("x-plan", "GOLD")
                .build();

        assertThat(Schema.of(Account.class).decode(newer))
                .isEqualTo(Result.ok(new Account(Plan.OTHER, Grade.UNRATED, Map.of(Plan.OTHER, 1), Plan.OTHER)));
    }

    record Chosen(Plan plan) {}

    record Exact(
            @JsonFormat(without = JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
            Plan plan) {}

    @Test
    void theDefaultConstantStandsOnlyForAnUnknownValue() {
        assertThat(read(Chosen.class, "{'plan':'free'}")).isEqualTo(Result.ok(new Chosen(Plan.FREE)));
        for (String wrong : List.of("0", "true", "{}", "['FREE']")) {
            assertThat(issue(read(Chosen.class, "{'plan':" + wrong + "}"))).contains("must be one of");
        }
        assertThat(issue(read(Chosen.class, "{}"))).isEqualTo("plan: is required");
        assertThat(issue(read(Exact.class, "{'plan':'GOLD'}"))).contains("must be one of");
    }

    enum Undecided {
        @JsonEnumDefaultValue
        ONE,
        @JsonEnumDefaultValue
        OTHER
    }

    @Test
    void twoDefaultConstantsFailTheCheck() {
        record Vote(Undecided choice) {}

        assertThat(Schema.of(Vote.class).problems()).singleElement().asString().contains("@JsonEnumDefaultValue");
    }
}
