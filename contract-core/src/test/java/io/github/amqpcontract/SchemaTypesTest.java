package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.issues;
import static io.github.amqpcontract.SchemaCalls.read;
import static io.github.amqpcontract.SchemaCalls.roundTrip;
import static io.github.amqpcontract.SchemaCalls.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayRecordComponent") // users' records hold arrays too
class SchemaTypesTest {
    record Shipment(
            @MessageId String id,
            @Header("x-tenant") String tenant,
            List<@NotBlank String> parcels,
            Optional<@Positive Integer> floor) {}

    sealed interface Payment {
        record Card(String last4) implements Payment {}

        record Cash() implements Payment {}
    }

    private record Tree(String name, List<Tree> children) {}

    record Page<T>(List<T> items, Optional<T> best) {}

    record Ledger(Page<Payment> page, Map<String, Payment> byName, Payment[] array) {}

    record Times(Instant at, OffsetDateTime local, LocalDate day, Duration took, BigDecimal amount, long big) {}

    record Assorted(
            LocalDateTime a,
            LocalTime b,
            Year c,
            YearMonth d,
            Period e,
            ZoneId f,
            URI g,
            Currency h,
            byte[] i,
            int[] j,
            char k,
            Set<Size> l,
            Map<Size, List<Long>> m,
            Map<LocalDate, Boolean> n) {}

    enum Size {
        S {},
        L
    }

    record Absent(Optional<String> a, @Nullable String b, List<@Nullable String> c, byte @Nullable [] d) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Animal.Cat.class, name = "cat"))
    sealed interface Animal {
        record Cat(String type) implements Animal {}

        sealed interface Canine extends Animal {}

        @JsonTypeName("dog")
        record Dog() implements Canine {}
    }

    sealed interface Outcome<T> {
        record Done<T>(T value) implements Outcome<T> {}

        record Failed<T>() implements Outcome<T> {}
    }

    record Job(Outcome<LocalDate> outcome) {}

    record Code(@JsonValue @NotBlank String value) {
        @JsonCreator
        Code {}
    }

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Annotated(
            Code orderCode,

            @JsonProperty("qty") @JsonAlias("quantity") @Positive
            int count,

            @JsonFormat(pattern = "dd.MM.yyyy") LocalDate dueDay,
            List<String> tags,
            @JsonIgnore int cached,
            @JsonIgnore String scratch) {}

    record Flattened(String id, @JsonUnwrapped Payment.Card card) {}

    static final class Legacy {
        @NotBlank
        public String name = "";
    }

    record Holder(Legacy legacy) {}

    interface Money {}

    record Euros(int cents) implements Money {
        @Override
        public String toString() {
            return cents + "c";
        }
    }

    record Bill(Money money) {}

    @Test
    void writesTheDocumentedExample() {
        assertThat(roundTrip(Shipment.class, new Shipment("S-1", "acme", List.of("P-1"), Optional.empty())))
                .isEqualTo("{'id':'S-1','parcels':['P-1']}");
    }

    @Test
    void carriesPrivateRecursiveRecords() {
        assertThat(roundTrip(Tree.class, new Tree("a", List.of(new Tree("😀", List.of())))))
                .startsWith("{'name':'a','children':[{");
    }

    @Test
    void namesTheCaseOfASealedTypeWhereverItStands() {
        Payment cash = new Payment.Cash();
        assertThat(roundTrip(Payment.class, new Payment.Card("1234"))).isEqualTo("{'type':'Card','last4':'1234'}");
        assertThat(roundTrip(
                        Ledger.class,
                        new Ledger(
                                new Page<>(List.of(cash), Optional.of(cash)), Map.of("a", cash), new Payment[] {cash})))
                .isEqualTo(
                        "{'page':{'items':[C],'best':C},'byName':{'a':C},'array':[C]}".replace("C", "{'type':'Cash'}"));
        assertThat(roundTrip(Job.class, new Job(new Outcome.Done<>(LocalDate.of(2030, 1, 31)))))
                .isEqualTo("{'outcome':{'type':'Done','value':'2030-01-31'}}");
        assertThat(read(Payment.class, "{'last4':'1','type':'Card'}")).isEqualTo(Result.ok(new Payment.Card("1")));
        assertThat(issue(read(Payment.class, "{'type':'Gold'}"))).contains("\"Gold\", which is no case of Payment");
        assertThat(issue(read(Payment.class, "{}"))).contains("names its case of Payment");
    }

    @Test
    void aCaseOnItsOwnHasNoDiscriminator() {
        assertThat(roundTrip(Payment.Card.class, new Payment.Card("1"))).isEqualTo("{'last4':'1'}");
        assertThat(roundTrip(Payment.Cash.class, new Payment.Cash())).isEqualTo("{}");
    }

    @Test
    void honoursJacksonsTypeAnnotations() {
        assertThat(roundTrip(Animal.class, new Animal.Cat("manx"))).isEqualTo("{'kind':'cat','type':'manx'}");
        assertThat(roundTrip(Animal.class, new Animal.Dog())).isEqualTo("{'kind':'dog'}");
        assertThat(roundTrip(Animal.Dog.class, new Animal.Dog())).isEqualTo("{'kind':'dog'}");
    }

    @Test
    void keepsOffsetScaleAndEveryDigit() {
        String json = "{'at':'2030-01-31T09:30:00.123456789Z','local':'2030-01-31T09:30:00+02:00','day':'2030-01-31',"
                + "'took':'PT1M30S','amount':0.10,'big':9007199254740993}";
        assertThat(roundTrip(Times.class, read(Times.class, json).getOrThrow())).isEqualTo(json);
    }

    @Test
    void carriesTheJdksValueTypes() {
        String json = "{'a':'2030-01-31T09:30:00','b':'09:30:00','c':'2030','d':'2030-01','e':'P1D','f':'Europe/Paris',"
                + "'g':'urn:a','h':'EUR','i':'AQI=','j':[1],'k':'x','l':['L','S'],'m':{'S':[1]},'n':{'2030-01-31':true}}";
        assertThat(roundTrip(Assorted.class, read(Assorted.class, json).getOrThrow()))
                .isEqualTo(json);
    }

    @Test
    void leavesAbsentValuesOut() {
        Absent absent = read(Absent.class, "{'a':null,'b':null,'c':[null],'unknown':{'x':1}}")
                .getOrThrow();
        assertThat(roundTrip(Absent.class, absent)).isEqualTo("{'c':[null]}");
    }

    @Test
    void honoursJacksonsPropertyAnnotations() {
        LocalDate day = LocalDate.of(2030, 1, 31);
        Annotated value = new Annotated(new Code("A"), 2, day, List.of(), 0, null);
        assertThat(roundTrip(Annotated.class, value))
                .contains("'order_code':'A'", "'qty':2", "'due_day':'31.01.2030'", "'tags':[]")
                .doesNotContain("cached", "scratch");
        assertThat(read(Annotated.class, "{'order_code':'A','quantity':2,'due_day':'31.01.2030','tags':[]}"))
                .isEqualTo(Result.ok(value));
        assertThat(issues(write(Annotated.class, new Annotated(new Code(""), 0, day, List.of(), 0, null))))
                .containsExactly("order_code: must not be blank", "qty: must be greater than 0");
        assertThat(roundTrip(Flattened.class, new Flattened("a", new Payment.Card("1"))))
                .isEqualTo("{'id':'a','last4':'1'}");
    }

    @Test
    void checksAPlainClassLikeARecord() {
        assertThat(roundTrip(
                        Holder.class,
                        read(Holder.class, "{'legacy':{'name':'a'}}").getOrThrow()))
                .isEqualTo("{'legacy':{'name':'a'}}");
        assertThat(issue(write(Holder.class, new Holder(new Legacy())))).isEqualTo("legacy.name: must not be blank");
    }

    @Test
    void aModuleMakesAnyTypeUsable() {
        SimpleModule module = new SimpleModule()
                .addSerializer(Money.class, ToStringSerializer.instance)
                .addDeserializer(Money.class, new JsonDeserializer<>() {
                    @Override
                    public Money deserialize(JsonParser json, DeserializationContext context) throws IOException {
                        String text = json.readValueAs(JsonNode.class).asText();
                        return new Euros(Integer.parseInt(text.replace("c", "")));
                    }
                });
        Schema<Bill> plain = Schema.of(Bill.class);
        assertThat(plain.problems()).hasSize(1);
        assertThat(roundTrip(plain.modules(module), new Bill(new Euros(5)))).isEqualTo("{'money':'5c'}");
        assertThat(plain.modules(module)).isEqualTo(plain.modules(module)).isNotEqualTo(plain);
    }

    @Test
    void handsOutAMapperThatWritesTheSameBody() throws IOException {
        Schema<Shipment> schema = Schema.of(Shipment.class);
        assertThat(schema.mapper()).isNotSameAs(schema.mapper());
        assertThat(schema.mapper().writeValueAsString(new Shipment("S", "acme", List.of(), Optional.empty())))
                .isEqualTo("{\"id\":\"S\",\"parcels\":[]}");
    }
}
