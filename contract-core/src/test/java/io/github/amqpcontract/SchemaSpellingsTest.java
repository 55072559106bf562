package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.issues;
import static io.github.amqpcontract.SchemaCalls.message;
import static io.github.amqpcontract.SchemaCalls.read;
import static io.github.amqpcontract.SchemaCalls.roundTrip;
import static io.github.amqpcontract.SchemaCalls.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Every spelling with one meaning is read, and any other is refused by name. */
@SuppressWarnings("ArrayRecordComponent") // users' records hold arrays too
class SchemaSpellingsTest {
    enum Status {
        PAID,
        OPEN
    }

    enum Twins {
        Up,
        UP,
        DOWN
    }

    record Patch(Optional<String> email, Optional<Boolean> optOut) {}

    record Line(String sku, int unitCount) {}

    record Order(String orderId, List<Line> lines, Optional<Line> bestLine) {}

    record Alike(
            Optional<String> userId,
            @JsonProperty("user_id") Optional<String> legacy) {}

    record Keyed(Optional<String> id) {}

    record Open(
            String orderId,
            Optional<String> note,
            @JsonAnyGetter @JsonAnySetter Map<String, Object> rest) {}

    record Flat(
            String orderId, @JsonUnwrapped(prefix = "best_") Line line) {}

    sealed interface Payment {
        record Card(String lastFour, Optional<Payment> fallback) implements Payment {}

        record Cash() implements Payment {}
    }

    record Values(
            @Nullable Integer count,
            @Nullable Long big,
            @Nullable Byte tiny,
            int @Nullable [] counts,
            @Nullable Status status,
            @Nullable Twins twin,
            @Nullable Map<String, Integer> stock) {}

    record Loose(
            int count,
            BigDecimal total,
            boolean gift,
            List<String> tags,
            Set<Integer> ids,
            Map<String, List<Integer>> stock,
            Optional<List<String>> notes,
            @Nullable List<String> more,
            @Header("n") long n,
            @Header("f") boolean flag) {}

    record Formatted(
            @JsonFormat(shape = JsonFormat.Shape.STRING) BigDecimal total,
            @JsonFormat(shape = JsonFormat.Shape.STRING) double real,
            @JsonFormat(shape = JsonFormat.Shape.STRING) boolean yes,
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) boolean bit,
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) Status status,
            @JsonSerialize(using = ToStringSerializer.class) long id) {}

    record Free(Object any, Map<String, Object> extra, JsonNode tree, Optional<JsonNode> maybe) {}

    @Test
    void readsAFieldInAnySpellingAtAnyDepth() {
        assertThat(read(Patch.class, "{'Email':'a@example.org','opt_out':true}"))
                .isEqualTo(Result.ok(new Patch(Optional.of("a@example.org"), Optional.of(true))));
        Line line = new Line("a", 2);
        assertThat(
                        read(
                                Order.class,
                                "{'ORDER_ID':'1','Lines':[{'SKU':'a','unit-count':2},{'sku':'a','unitCount':2}],'BestLine':{'Sku':'a','UnitCount':2}}"))
                .isEqualTo(Result.ok(new Order("1", List.of(line, line), Optional.of(line))));
        assertThat(read(Flat.class, "{'OrderId':'1','BestSku':'a','best_unit_count':2}"))
                .isEqualTo(Result.ok(new Flat("1", line)));
    }

    @Test
    void theExactNameWinsWhereverItStands() {
        for (String body :
                List.of("{'Sku':[5],'SKU':1,'sku':'a','unitCount':1}", "{'sku':'a','Sku':[5],'unitCount':1}")) {
            assertThat(read(Line.class, body)).isEqualTo(Result.ok(new Line("a", 1)));
        }
    }

    @Test
    void aSpellingThatIsRefusedHalfwayCountsOnlyWithoutTheExactName() {
        String broken = "'Lines':[{'sku':'a','unitCount':1},{'sku':[{}],'unitCount':1},7]";
        assertThat(read(Order.class, "{" + broken + ",'orderId':'1','lines':[]}"))
                .isEqualTo(Result.ok(new Order("1", List.of(), Optional.empty())));
        assertThat(issue(read(Order.class, "{" + broken + ",'orderId':'1'}"))).isEqualTo("lines[1].sku: must be text");
        assertThat(issue(read(Order.class, "{'Lines':[{'a':1,'a':1}],'orderId':'1','lines':[]}")))
                .contains("Duplicate field");
    }

    @Test
    void theLaterOfANameAndItsAliasCountsWhereverTheyStand() {
        record Renamed(@JsonAlias("was") String name, int count) {}
        for (String body : List.of("{'name':'a','was':'b','count':1}", "{'name':'a','count':1,'was':'b'}")) {
            assertThat(read(Renamed.class, body)).isEqualTo(Result.ok(new Renamed("b", 1)));
        }
    }

    @Test
    void refusesTwoSpellingsWithNeitherExact() {
        assertThat(issue(read(Patch.class, "{'OptOut':true,'opt_out':false}")))
                .startsWith("optOut: is given twice")
                .contains("opt_out");
        assertThat(issue(read(Patch.class, "{'OptOut':true,'opt_out':false,'x':{'optOut':1}}")))
                .startsWith("optOut: is given twice");
        assertThat(issue(read(Alike.class, "{'UserId':'a'}")))
                .isEqualTo("UserId: could be userId or user_id. Send the exact name");
        assertThat(issue(read(Line.class, "{'Sku':null,'UnitCount':1}"))).isEqualTo("sku: is required");
    }

    @Test
    void leavesANameAloneThatMeansSomethingElse() {
        assertThat(read(Keyed.class, "{'_id':'a'}")).isEqualTo(Result.ok(new Keyed(Optional.empty())));
        assertThat(roundTrip(Alike.class, new Alike(Optional.empty(), Optional.of("a"))))
                .isEqualTo("{'user_id':'a'}");
        assertThat(read(Open.class, "{'OrderId':'1','Note':'n'}"))
                .isEqualTo(Result.ok(new Open("1", Optional.empty(), Map.of("Note", "n"))));
    }

    @Test
    void readsTheCaseOfAUnionInAnySpellingAndPlace() {
        Payment card = new Payment.Card("1", Optional.of(new Payment.Cash()));
        for (String body : List.of(
                "{'Type':'Card','LastFour':'1','Fallback':{'Type':'Cash'}}",
                "{'Fallback':{'type':'Cash'},'last_four':'1','Type':'Card'}",
                "{'fallback':{'x':[],'type':'Cash'},'type':'Card','LastFour':'1','y':{'lastFour':2}}")) {
            assertThat(read(Payment.class, body)).as(body).isEqualTo(Result.ok(card));
        }
    }

    @Test
    void readsAWholeNumberHoweverItIsWritten() {
        Values values = read(Values.class, "{'count':1200.0,'big':9.007199254740993e15,'counts':[1.2e3,-0.0,7]}")
                .getOrThrow();
        assertThat(values.count()).isEqualTo(1200);
        assertThat(values.big()).isEqualTo(9_007_199_254_740_993L);
        assertThat(values.counts()).containsExactly(1200, 0, 7);
        for (String wrong : List.of(
                "'count':1.5",
                "'count':3e9",
                "'count':1e999999999",
                "'big':1e19",
                "'tiny':2e2",
                "'counts':[1.5]",
                "'count':1.0000000000000000001")) {
            assertThat(issue(read(Values.class, "{" + wrong + "}"))).as(wrong).contains("must be a whole number");
        }
    }

    @Test
    void readsAnEnumInAnotherCaseIfOnlyOneFits() {
        Values values = read(Values.class, "{'status':'Paid','twin':'Up'}").getOrThrow();
        assertThat(values.status()).isEqualTo(Status.PAID);
        assertThat(values.twin()).isEqualTo(Twins.Up);
        assertThat(issue(read(Values.class, "{'twin':'up'}"))).isEqualTo("twin: must be one of DOWN, UP, Up");
    }

    @Test
    void readsAnEmptyArrayAsAnEmptyMap() {
        assertThat(read(Values.class, "{'stock':[]}").getOrThrow().stock()).isEmpty();
        assertThat(issue(read(Values.class, "{'stock':[1]}"))).isEqualTo("stock: must be an object");
    }

    @Test
    void aLenientSchemaReadsOtherJsonTypesAndWritesTheSame() {
        Encoded message = message(
                        "{'count':'5','total':'149.90','gift':'true','tags':null,'stock':{'a':null},'notes':null,'more':null}")
                .header("n", "7")
                .header("f", "false")
                .build();
        Schema<Loose> strict = Schema.of(Loose.class);
        Loose loose = new Loose(
                5,
                new BigDecimal("149.90"),
                true,
                List.of(),
                Set.of(),
                Map.of("a", List.of()),
                Optional.empty(),
                null,
                7,
                false);
        assertThat(strict.lenient().decode(message)).isEqualTo(Result.ok(loose));
        assertThat(issue(strict.decode(message))).endsWith("not text");
        assertThat(roundTrip(strict.lenient(), loose)).isEqualTo(roundTrip(strict, loose));
        assertThat(strict.lenient()).isEqualTo(strict.lenient()).isNotEqualTo(strict);
        for (String wrong : List.of("'1.5'", "''", "'five'", "'0x10'", "1.5", "true")) {
            assertThat(issue(Schema.of(Values.class)
                            .lenient()
                            .decode(message("{'count':" + wrong + "}").build())))
                    .startsWith("count: must be a whole number");
        }
    }

    record Rows(Map<Integer, Map<Integer, String>> rows) {}

    @Test
    void twoSpellingsOfOneKeyAreRefusedRatherThanOneValueLost() {
        assertThat(read(Rows.class, "{'rows':{'1':{'1':'a','2':'b'},'02':{'1':'c'}}}")
                        .getOrThrow()
                        .rows())
                .isEqualTo(Map.of(1, Map.of(1, "a", 2, "b"), 2, Map.of(1, "c")));
        assertThat(issue(read(Rows.class, "{'rows':{'1':{'3':'a'},'01':{}}}")))
                .isEqualTo("rows: has one key twice in different spellings, once as \"01\". Send one");
        assertThat(issue(read(Rows.class, "{'rows':{'1':{'3':'a','+3':'b'}}}")))
                .startsWith("rows[1]: has one key twice");
    }

    @Test
    void readsWhatAnAnnotationMakesUsWrite() {
        assertThat(roundTrip(
                        Formatted.class,
                        new Formatted(new BigDecimal("149.90"), -0.0, true, true, Status.OPEN, Long.MAX_VALUE)))
                .isEqualTo(
                        "{'total':'149.90','real':'-0.0','yes':'true','bit':1,'status':1,'id':'9223372036854775807'}");
        assertThat(Schema.of(Formatted.class).warnings()).isEmpty();
    }

    @Test
    void freeFormJsonKeepsEveryValue() {
        String exact = "0.12345678901234567890123";
        String json = "{'any':[1,1.5," + exact + ",null,{'a':[]}],'extra':{'n':null,'big':1E+400},'tree':{'a':[0.1,"
                + exact + "]}}";
        Free free = read(Free.class, json).getOrThrow();
        assertThat(free.any()).isEqualTo(Arrays.asList(1, 1.5, new BigDecimal(exact), null, Map.of("a", List.of())));
        assertThat(free.maybe()).isEmpty();
        assertThat(roundTrip(Free.class, free)).isEqualTo(json);
    }

    @Test
    void freeFormJsonIsReadWhicheverTypeTheMapperMeetsFirst() {
        record Bag(Object any) {}
        record Shelf(Map<String, Object> first, Bag bag) {}
        String json = "{'any':{'a':{'b':[1,{'c':[]}]}}}";
        for (boolean lenient : List.of(false, true)) {
            Schema<Bag> bags = Schema.of(Bag.class).modules(new SimpleModule());
            Schema<Shelf> shelves = Schema.of(Shelf.class).modules(new SimpleModule());
            assertThat((lenient ? bags.lenient() : bags)
                            .decode(message(json).build())
                            .getOrThrow()
                            .any())
                    .isEqualTo(Map.of("a", Map.of("b", List.of(1, Map.of("c", List.of())))));
            assertThat((lenient ? shelves.lenient() : shelves)
                            .decode(message("{'first':" + json + ",'bag':" + json + "}")
                                    .build())
                            .getOrThrow()
                            .first())
                    .containsOnlyKeys("any");
        }
    }

    @Test
    void freeFormJsonRefusesWhatWouldNotComeBack() {
        Map<String, Object> loop = new HashMap<>();
        Free free =
                new Free(List.of(new UUID(1, 2), Map.of(1, 2)), loop, DoubleNode.valueOf(Double.NaN), Optional.empty());
        assertThat(issues(write(Free.class, free)))
                .containsExactly(
                        "any[0]: must be text, a number, a boolean, null, a list or a map, but is a java.util.UUID",
                        "any[1][1]: the key must be text",
                        "tree: must be a finite number");
        loop.put("self", loop);
        assertThat(issue(write(Free.class, free))).contains("contains itself");
        assertThat(issue(read(Free.class, "{'any':" + "[".repeat(100)))).contains("maxNesting");
    }
}
