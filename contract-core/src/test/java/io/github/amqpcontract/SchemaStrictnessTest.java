package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.issues;
import static io.github.amqpcontract.SchemaCalls.read;
import static io.github.amqpcontract.SchemaCalls.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("ArrayRecordComponent") // users' records hold arrays too
class SchemaStrictnessTest {
    enum Size {
        S,
        L
    }

    record Line(String sku, int quantity) {}

    record Any(
            @Nullable String text,
            @Nullable Integer count,
            @Nullable Byte tiny,
            @Nullable Double real,
            @Nullable Float single,
            @Nullable Boolean flag,
            @Nullable BigDecimal amount,
            @Nullable Size size,
            @Nullable UUID id,
            @Nullable URI uri,
            Optional<Instant> at,
            @Nullable LocalDate day,
            @Nullable LocalDateTime local,
            @Nullable Duration took,
            OptionalInt rank,
            byte @Nullable [] bytes,
            double @Nullable [] reals,
            @Nullable List<Line> lines,
            @Nullable List<String> tags,
            @Nullable Map<Integer, Line> byId) {}

    record Basket(String owner, Optional<String> note, List<Line> lines, Map<String, Double> weights) {}

    record Node(List<Node> next) {}

    record Guarded(List<String> names) {
        Guarded {
            names = List.copyOf(names);
            if (names.isEmpty()) {
                throw new IllegalArgumentException("nobody is named");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'text':5}                       | text: must be text
            {'text':true}                    | text: must be text
            {'text':'\\ud800'}               | text: holds half of a surrogate pair
            {'count':'5'}                    | count: must be a whole number
            {'count':''}                     | count: must be a whole number
            {'count':1.5}                    | count: must be a whole number
            {'count':3000000000}             | count: must be a whole number that fits an int
            {'rank':'5'}                     | rank: must be a whole number
            {'rank':1.5}                     | rank: must be a whole number
            {'rank':''}                      | rank: must be a whole number
            {'tiny':200}                     | tiny: must be a whole number from -128 to 127
            {'real':1e999}                   | real: must be a finite number
            {'real':'NaN'}                   | real: must be a
            {'real':'1.5'}                   | real: must be a number
            {'single':1e50}                  | single: must be a finite number
            {'reals':[1,1e999]}              | reals[1]: must be a finite number
            {'reals':[null]}                 | reals[0]: is required
            {'flag':1}                       | flag: must be true or false
            {'flag':'true'}                  | flag: must be true or false
            {'amount':'1.5'}                 | amount: must be a number
            {'amount':1e999999999}           | amount: must have at most
            {'amount':1e99999999999}         | amount:
            {'size':0}                       | size: must be
            {'size':'0'}                     | size: must be one of L, S
            {'size':''}                      | size: must be
            {'id':''}                        | id: must be a UUID
            {'uri':5}                        | uri: must be a valid URI
            {'at':1900000000}                | at: must be ISO-8601 text
            {'at':'1900000000'}              | at: must be ISO-8601 text
            {'at':''}                        | at: must be ISO-8601 text
            {'at':'2030-01-31T09:30:00'}     | at: must be ISO-8601 text with an offset
            {'day':[2030,1,31]}              | day: must be ISO-8601 text
            {'day':'2030-01-31T23:00:00Z'}   | day: must be ISO-8601 text
            {'day':'2030-02-30'}             | day: must be ISO-8601 text
            {'local':'2030-01-31T09:30:00Z'} | local: must be ISO-8601 text without an offset
            {'took':90}                      | took: must be ISO-8601 text
            {'bytes':[200]}                  | bytes: must be Base64 text
            {'bytes':'!'}                    | bytes: must be Base64 text
            {'tags':'a'}                     | tags: must be an array
            {'tags':[5]}                     | tags[0]: must be text
            {'lines':{}}                     | lines: must be an array
            {'lines':[null]}                 | lines[0]: is required
            {'lines':[{'sku':'a'}]}          | lines[0].quantity: is required
            {'lines':[{'sku':'a','quantity':null}]}    | lines[0].quantity: is required
            {'byId':{'1':{'quantity':1}}}    | byId[1].sku: is required
            {'byId':{'x':{}}}                | byId: has a key that is not a valid Integer
            {'text':'a','text':'b'}          | Duplicate field
            ``                               | the body is empty
            null                             | the payload is null
            []                               | the body must be
            {                                | the body is not valid JSON: it ends too soon
            {} x                             | the body is not valid JSON
            {} {}                            | more follows its first value
            """)
    void refusesWhatItWouldHaveToGuess(String json, String expected) {
        assertThat(issue(read(Any.class, json)))
                .contains(expected)
                .doesNotContain("`", "jackson", "Source")
                .hasSizeLessThan(160);
    }

    @Test
    void findsADuplicateFieldInObjectsOfAnySizeEvenIfTheyAreSkipped() {
        for (int size : List.of(1, 23, 24, 25, 1000)) {
            String fields = IntStream.range(0, size)
                    .mapToObj(i -> "'f" + i + "':{'f0':1}")
                    .collect(Collectors.joining(","));
            assertThat(read(Any.class, "{'x':[{" + fields + "},{" + fields + "}],'f0':1}")
                            .isOk())
                    .isTrue();
            for (int again : List.of(0, size - 1)) {
                assertThat(issue(read(Any.class, "{'x':[{" + fields + ",'f" + again + "':1}]}")))
                        .contains("Duplicate field \"f" + again + "\"");
            }
        }
    }

    @Test
    void readsATimeHoweverItsProducerSpellsIt() {
        for (String time :
                List.of("2030-01-31 09:30:00Z", "2030-01-31 10:30:00+01:00", "2030-01-31T09:30:00.000+0000")) {
            assertThat(read(Any.class, "{'at':'" + time + "'}").getOrThrow().at())
                    .contains(Instant.parse("2030-01-31T09:30:00Z"));
        }
    }

    @Test
    void saysWhyANumberThatLooksRightIsNot() {
        assertThat(issue(read(Line.class, "{'quantity':2.5}"))).endsWith("a whole number that fits an int");
        assertThat(issue(read(Line.class, "{'quantity':'2'}"))).endsWith("not text");
    }

    @Test
    void namesEveryMissingComponent() {
        assertThat(issues(read(Basket.class, "{'lines':null}")))
                .containsExactly("owner: is required", "lines: is required", "weights: is required");
    }

    @Test
    @SuppressWarnings("NullOptional") // the mistake under test
    void namesEveryNullAndNonNumberOnWrite() {
        Basket basket = new Basket(
                null, null, Arrays.asList(null, new Line(null, 1), new Line("\ud800", 1)), Map.of("a", Double.NaN));
        assertThat(issues(write(Basket.class, basket)))
                .containsExactly(
                        "owner: is required",
                        "note: must not be null; use an empty Optional",
                        "lines[0]: is required",
                        "lines[1].sku: is required",
                        "lines[2].sku: holds half of a surrogate pair, which is not Unicode text",
                        "weights[a]: must be a finite number");
    }

    @Test
    void stopsListingAtAHundredIssues() {
        assertThat(issues(write(Node.class, new Node(Collections.nCopies(1_000_000, null)))))
                .hasSize(101)
                .endsWith("there are more issues than these 100");
    }

    @Test
    void refusesAPayloadThatContainsItself() {
        Node node = new Node(new ArrayList<>());
        node.next().addAll(List.of(node, node));
        assertThat(issue(write(Node.class, node))).contains("contains itself");
        assertThat(issue(Schema.of(Node.class).validate(node))).contains("contains itself");
    }

    @Test
    void aConstructorThatThrowsIsAnErr() {
        assertThat(issue(read(Guarded.class, "{'names':[]}"))).endsWith("constructor of Guarded: nobody is named");
        assertThat(issue(read(Guarded.class, "{}"))).isEqualTo("names: is required");
        assertThat(issue(read(Guarded.class, "{'names':['a',null]}"))).isEqualTo("names[1]: is required");
    }

    @Test
    void takesNullsAndStrangersWithoutThrowing() {
        Schema<Line> lines = Schema.of(Line.class);
        assertThat(lines.validate(new Line("a", 1))).isEqualTo(Result.ok(new Line("a", 1)));
        assertThat(issue(lines.validate("text"))).contains("but is a java.lang.String");
        assertThat(issue(lines.validate(null))).isEqualTo("the payload is null");
        assertThat(issue(lines.decode(null))).isEqualTo("the message is null");
        assertThat(issue(lines.encode(new Line("a", 1), null))).contains("limits are null");
        assertThat(issue(Schema.of(null).validate("a"))).contains("type is null");
    }
}
