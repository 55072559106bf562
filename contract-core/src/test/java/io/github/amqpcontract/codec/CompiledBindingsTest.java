package io.github.amqpcontract.codec;

import static com.fasterxml.jackson.databind.SerializationFeature.WRITE_DATES_AS_TIMESTAMPS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeId;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.codec.PlainPayloads.Item;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A class is read and written by compiled code once it has been used often, and nothing but the speed may show that. */
class CompiledBindingsTest {
    private static final int OFTEN = 250;
    private static final Limits LIMITS = Limits.defaults();
    private static final AtomicInteger CONSTRUCTED = new AtomicInteger();

    record Counted(String name, Optional<String> note, List<String> tags) {
        Counted {
            CONSTRUCTED.incrementAndGet();
            tags = List.copyOf(tags);
        }
    }

    record Numbers(List<Long> values) {}

    record Envelope(String json, long after) {
        Envelope {
            Schema.of(Numbers.class).decode(message(json)).getOrThrow();
        }
    }

    record Moody(int count) {
        public int getShare() {
            return 10 / count;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'name':'a','tags':[]}                     | 1 | Counted[name=a, note=Optional.empty, tags=[]]
            {'name':'a','tags':[],'Note':'n'}          | 1 | Counted[name=a, note=Optional[n], tags=[]]
            {'tags':[],'note':null,'name':'a'}         | 1 | Counted[name=a, note=Optional.empty, tags=[]]
            {'name':'a','tags':[null]}                 | 1 | tags[0]: is required
            {'name':null,'tags':5}                     | 0 | name: is required
            {'name':'a'}                               | 0 | tags: is required
            {'name':'a','tags':[5]}                    | 0 | tags[0]: must be text
            {'name':'a','note':null,'note':'n'}        | 0 | Duplicate field
            {'name':'a','tags':[],'name':'a'}          | 0 | Duplicate field
            """)
    void aRecordIsReadAlikeEveryTimeWithOneCallOfItsConstructor(String json, int calls, String outcome) {
        Schema<Counted> schema = unused(Counted.class);
        String first = schema.decode(message(json)).toString();
        assertThat(first).contains(outcome);
        for (int i = 0; i < OFTEN; i++) {
            CONSTRUCTED.set(0);
            assertThat(schema.decode(message(json))).hasToString(first);
            assertThat(CONSTRUCTED).hasValue(calls);
        }
    }

    sealed interface Entry {}

    record Sale(int count, long cents, String sku) implements Entry {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'Sale','count':1.0,'cents':2e1,'sku':'a'}             | Sale[count=1, cents=20, sku=a]
            {'type':'Sale','count':3000000000,'cents':2,'sku':'a'}        | count: must be a whole number
            {'type':'Sale','count':1,'cents':{'a':1},'sku':'a'}           | cents: must be a whole number
            {'type':'Sale','count':null,'cents':2,'sku':'a'}              | count: is required
            {'type':'Sale','count':1,'cents':2,'sku':['a']}               | sku: must be text
            {'type':'Sale','count':1,'cents':2,'sku':'a','type':'Sale'}   | Duplicate field
            {'type':7,'count':1}                                          | which is no case of Entry
            {'type':null}                                                 | names its case of Entry
            {'type':{'a':[]},'count':1}                                   | names its case of Entry
            {'type':{'a':1,'a':1}}                                        | Duplicate field
            {'type':null,'type':'Sale'}                                   | Duplicate field
            """)
    void aTagOrValueOfAnUnusualKindIsReadAlikeEveryTime(String json, String outcome) {
        Schema<Entry> schema = unused(Entry.class);
        String first = schema.decode(message(json)).toString();
        assertThat(first).contains(outcome);
        Encoded usual = message("{'type':'Sale','count':1,'cents':2,'sku':'a'}");
        for (int i = 0; i < OFTEN; i++) {
            assertThat(schema.decode(usual)).isEqualTo(Result.ok(new Sale(1, 2, "a")));
        }
        assertThat(schema.decode(message(json))).hasToString(first);
    }

    record Refund(long cents) implements Entry {}

    @JsonTypeName("tea\ud83c\udf75")
    record Tea(int cups) implements Entry {}

    record Ledger(Entry last, List<Entry> entries, List<Integer> sums, Object note) {}

    @Test
    void tagsAndListsOfEveryClassAreWrittenAlikeEveryTime() {
        Sale sale = new Sale(1, 2, "a");
        List<Ledger> ledgers = List.of(
                new Ledger(sale, List.of(sale, new Refund(3), new Tea(1)), List.of(1), "text"),
                new Ledger(new Refund(3), Arrays.asList(sale, new Tea(2)), new ArrayList<>(), List.of(1.5)));
        Schema<Ledger> cold = unused(Ledger.class);
        Schema<Ledger> warm = unused(Ledger.class);
        for (int i = 0; i < OFTEN; i++) {
            warm.encode(ledgers.get(0), LIMITS).getOrThrow();
        }

        for (Ledger ledger : ledgers) {
            assertThat(warm.encode(ledger, LIMITS).getOrThrow().body())
                    .asString(UTF_8)
                    .contains("{\"type\":\"Sale\",\"count\":1,", "{\"type\":\"Refund\",\"cents\":3}")
                    .isEqualTo(
                            new String(cold.encode(ledger, LIMITS).getOrThrow().body(), UTF_8));
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    sealed interface Reading {}

    record Gauge(@JsonTypeId String kind, int level) implements Reading {}

    @Test
    void aTagThatTheValueChoosesIsNeverKept() throws IOException {
        ObjectWriter writer = unused(Entry.class).mapper().writerFor(Reading.class);
        for (int i = 0; i < OFTEN; i++) {
            assertThat(writer.writeValueAsString(new Gauge("k" + i, 1))).startsWith("{\"kind\":\"k" + i + "\"");
        }
    }

    record Times(
            Instant plain,

            @JsonFormat(pattern = "uuuu-MM-dd HH:mmXXX", timezone = "UTC")
            Instant minute) {}

    @Test
    void anInstantKeepsItsFormatAndItsMappersSettingsEveryTime() throws IOException {
        Schema<Times> schema = unused(Times.class);
        ObjectMapper mapper = schema.mapper();
        Times times = new Times(Instant.ofEpochMilli(1_500), Instant.EPOCH);
        for (int i = 0; i < OFTEN; i++) {
            assertThat(schema.encode(times, LIMITS).getOrThrow().body())
                    .asString(UTF_8)
                    .isEqualTo("{\"plain\":\"1970-01-01T00:00:01.500Z\",\"minute\":\"1970-01-01 00:00Z\"}");
            assertThat(mapper.writer(WRITE_DATES_AS_TIMESTAMPS).writeValueAsString(times))
                    .startsWith("{\"plain\":1.5");
        }
    }

    @Test
    void aSetterOrConstructorThatThrowsIsNamedAlikeEveryTime() {
        Schema<ClassPayloads.Bean> beans = unused(ClassPayloads.Bean.class);
        Schema<Item> items = unused(Item.class);
        Encoded bean = message("{'sku':'a','count':7,'note':'n','built':{'holder':'a','cents':1},'made':[]}");
        Encoded item = message("{'sku':'a','count':7,'cents':1,'gift':true,'grams':1}");
        for (int i = 0; i < OFTEN; i++) {
            assertThat(beans.decode(bean).toString()).contains("count: cannot be read: seven");
            assertThat(items.decode(item).toString()).contains("refused by the constructor of Item: seven");
        }
    }

    static final class Watched {
        boolean compiled;

        public int getCount() {
            return 1;
        }

        public void setCount(int count) {
            compiled = isInCompiledReader();
        }
    }

    sealed interface Sighting {}

    record Seen(Watched bean) implements Sighting {
        Seen {
            bean.compiled &= isInCompiledReader();
        }
    }

    /** Whether the nearest of our readers on the stack is the compiled one. */
    private static boolean isInCompiledReader() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .filter(name -> name.endsWith(".CompiledReader") || name.endsWith(".FieldReader"))
                        .findFirst())
                .orElse("")
                .endsWith(".CompiledReader");
    }

    @Test
    void aBeanAndACaseOfASealedTypeComeToBeMadeByCompiledCode() {
        Schema<Sighting> schema = unused(Sighting.class);
        Encoded message = message("{'type':'Seen','bean':{'count':1}}");
        List<Boolean> compiled = Stream.generate(
                        () -> (Seen) schema.decode(message).getOrThrow())
                .limit(OFTEN)
                .map(seen -> seen.bean().compiled)
                .toList();
        assertThat(compiled).startsWith(false).endsWith(true);
    }

    @Test
    void aGetterThatThrowsIsNamedAlikeEveryTime() {
        Schema<Moody> schema = unused(Moody.class);
        for (int i = 0; i < OFTEN; i++) {
            assertThat(schema.encode(new Moody(5), LIMITS).getOrThrow().body())
                    .asString(UTF_8)
                    .isEqualTo("{\"count\":5,\"share\":2}");
            assertThat(schema.encode(new Moody(0), LIMITS).toString()).contains("share: cannot be written");
        }
    }

    @Test
    void aConstructorMayDecodeAnotherMessage() {
        Schema<Envelope> schema = Schema.of(Envelope.class);
        for (int i = 0; i < OFTEN; i++) {
            Envelope envelope = new Envelope("{'values':[9,9]}", i);
            assertThat(schema.decode(schema.encode(envelope, LIMITS).getOrThrow()))
                    .isEqualTo(Result.ok(envelope));
        }
    }

    @Test
    void aModuleKeepsItsSayAboutAPlainRecord() {
        Schema<Envelope> schema = Schema.of(Envelope.class)
                .modules(new SimpleModule().addSerializer(long.class, ToStringSerializer.instance));
        for (int i = 0; i < OFTEN; i++) {
            Encoded message =
                    schema.encode(new Envelope("{'values':[]}", i), LIMITS).getOrThrow();
            assertThat(message.body()).asString(UTF_8).endsWith("\"after\":\"" + i + "\"}");
            assertThat(schema.decode(message).getOrThrow().after()).isEqualTo(i);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1_500, 4_500, 70_000})
    void bodiesOfEverySizeSurvive(int count) {
        Numbers numbers = new Numbers(LongStream.range(0, count).boxed().toList());
        Schema<Numbers> schema = Schema.of(Numbers.class);
        assertThat(schema.decode(schema.encode(numbers, LIMITS).getOrThrow())
                        .getOrThrow()
                        .equals(numbers))
                .isTrue();
    }

    /** A module of its own gives a schema bindings of its own. */
    private static <T> Schema<T> unused(Class<T> type) {
        return Schema.of(type).modules(new SimpleModule());
    }

    private static Encoded message(String json) {
        return Encoded.builder("", "")
                .body(json.replace('\'', '"').getBytes(UTF_8))
                .build();
    }
}
