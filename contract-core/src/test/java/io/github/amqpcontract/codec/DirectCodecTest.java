package io.github.amqpcontract.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.codec.PlainPayloads.Item;
import io.github.amqpcontract.codec.PlainPayloads.Notice;
import io.github.amqpcontract.codec.PlainPayloads.Parcel;
import io.github.amqpcontract.codec.direct.DirectCodec;
import io.github.amqpcontract.codec.json.JsonMappers;
import io.github.amqpcontract.codec.model.TypeModel;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.io.OutputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The direct codec beside the general path. For a longer run, set {@code direct.payloads} and {@code direct.seed}. */
class DirectCodecTest {
    private static final int PAYLOADS = Integer.getInteger("direct.payloads", 500);
    private static final long SEED = Long.getLong("direct.seed", 1);
    private static final int BODIES_PER_PAYLOAD = 12;
    private static final Limits LIMITS = Limits.defaults();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bothGiveTheSameBytesValuesAndIssuesAndCallTheSameConstructors(boolean lenient) {
        Codec<Notice> both = JsonCodec.of(Notice.class, List.of(), lenient, false);
        Codec<Notice> general = JsonCodec.of(Notice.class, List.of(), lenient, true);
        DirectProbe probe = new DirectProbe(Notice.class, lenient);
        Random random = new Random(SEED * 2 + (lenient ? 1 : 0));
        PlainPayloads payloads = new PlainPayloads(random);
        BodyMutations mutations = new BodyMutations(random);
        Map<String, Integer> counts = new TreeMap<>();
        for (int i = 0; i < PAYLOADS; i++) {
            Notice payload = payloads.notice();
            Limits tight = limits(random);
            assertThat(written(both, payload, tight)).isEqualTo(written(general, payload, tight));
            assertThat(written(both, payload, LIMITS)).isEqualTo(written(general, payload, LIMITS));
            if (!(general.encode(payload, LIMITS) instanceof Result.Ok<Encoded, ValidationError> valid)) {
                counts.merge("not written", 1, Integer::sum);
                continue;
            }
            assertThat(probe.writes(payload)).isTrue();
            for (int j = 0; j < BODIES_PER_PAYLOAD; j++) {
                Encoded message = j == 0 ? valid.value() : changed(valid.value(), mutations, random);
                Limits limits = random.nextInt(10) == 0 ? limits(random) : LIMITS;
                String expected = read(general, message, limits);
                assertThat(read(both, message, limits))
                        .as(() -> limits + " " + message.headers() + " " + new String(message.body(), UTF_8))
                        .isEqualTo(expected);
                counts.merge(
                        (expected.startsWith("Ok") ? "accepted " : "refused ") + probe.path(message, limits),
                        1,
                        Integer::sum);
            }
        }
        assertThat(counts)
                .containsOnlyKeys(
                        "not written", "accepted direct", "accepted general", "refused direct", "refused general")
                .allSatisfy((outcome, count) -> assertThat(count).as(outcome).isGreaterThan(PAYLOADS / 50));
        assertThat(counts.get("accepted direct")).isGreaterThan(PAYLOADS * 2);
    }

    private static Limits limits(Random random) {
        return random.nextBoolean()
                ? LIMITS.maxNesting(random.nextInt(5) == 0 ? 1000 : 1 + random.nextInt(8))
                : LIMITS.maxBodyBytes(1 + random.nextInt(1500));
    }

    private static Encoded changed(Encoded message, BodyMutations mutations, Random random) {
        byte[] once = mutations.mutate(message.body());
        byte[] body = random.nextInt(4) == 0 ? mutations.mutate(once) : once;
        Encoded.Builder changed = message.toBuilder().body(body);
        String header = List.of("x-tenant", "x-try", "x-id", "x-state").get(random.nextInt(4));
        return switch (random.nextInt(40)) {
            case 0 -> changed.removeHeader(header).build();
            case 1 ->
                changed.header(header, List.of("5", 5L, 1.5, "open").get(random.nextInt(4)))
                        .build();
            case 2 ->
                changed.contentType("application/json; charset=ISO-8859-1").build();
            case 3 ->
                changed.body(new String(body, UTF_8).getBytes(StandardCharsets.UTF_16LE))
                        .build();
            case 4 -> Compression.GZIP.apply(changed.build());
            default -> changed.build();
        };
    }

    private static String written(Codec<?> codec, Object payload, Limits limits) {
        return codec.encode(payload, limits)
                .map(message -> message.headers() + new String(message.body(), StandardCharsets.ISO_8859_1))
                .toString();
    }

    /** The value or the issues, and the calls of constructors that led there. */
    private static String read(Codec<?> codec, Encoded message, Limits limits) {
        PlainPayloads.CONSTRUCTED.get().clear();
        Result<?, ValidationError> result = codec.decode(message, limits);
        return (result instanceof Result.Ok<?, ?> ok
                        ? "Ok " + describe(ok.value())
                        : ((Result.Err<?, ValidationError>) result)
                                .error()
                                .issues()
                                .toString())
                + PlainPayloads.CONSTRUCTED.get();
    }

    /** Unlike equals, it tells the order of sets and maps, the class of each value and the bytes of an array. */
    private static String describe(@Nullable Object value) {
        if (value == null) {
            return "null";
        }
        Stream<?> parts = value instanceof Record
                ? JavaTypes.instanceFields(value.getClass()).stream().map(field -> JavaTypes.read(field, value))
                : value instanceof Collection<?> items
                        ? items.stream()
                        : value instanceof Map<?, ?> map
                                ? Stream.concat(map.keySet().stream(), map.values().stream())
                                : value instanceof Optional<?> optional ? optional.stream() : null;
        return value.getClass().getSimpleName()
                + (parts != null
                        ? parts.map(DirectCodecTest::describe).toList()
                        : value instanceof byte[] bytes ? Arrays.toString(bytes) : "(" + value + ")");
    }

    record Reals(List<Double> doubles, List<BigDecimal> decimals) {}

    @Test
    void bothReadNumbersOfEveryLengthAndScaleAlike() {
        Codec<Reals> both = JsonCodec.of(Reals.class, List.of(), false, false);
        Codec<Reals> general = JsonCodec.of(Reals.class, List.of(), false, true);
        Random random = new Random(SEED);
        for (int i = 0; i < PAYLOADS; i++) {
            List<String> numbers = Stream.generate(
                            () -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
                                    .toPlainString())
                    .limit(20)
                    .toList();
            Encoded message = message("{\"doubles\":" + numbers + ",\"decimals\":" + numbers + "}");
            assertThat(read(both, message, LIMITS)).startsWith("Ok").isEqualTo(read(general, message, LIMITS));
        }
    }

    record Items(List<Item> items, Optional<String> note) {}

    @Test
    void aBodyThatTurnsUnusualAtItsEndStillCallsEachConstructorOnce() {
        Schema<Items> schema = Schema.of(Items.class);
        String items = "{\"items\":[{\"sku\":\"A\",\"count\":1,\"cents\":1,\"gift\":true,\"grams\":1}],";
        assertThat(schema.decode(message(items + "\"note\":\"x\"}")).isOk()).isTrue();
        PlainPayloads.CONSTRUCTED.get().clear();

        assertThat(schema.decode(message(items + "\"Note\":\"x\"}"))
                        .getOrThrow()
                        .note())
                .contains("x");
        assertThat(PlainPayloads.CONSTRUCTED.get()).containsExactly("A1");
    }

    record Numbers(List<Long> values) {}

    record Sealed(String json, long after) {
        Sealed {
            Schema.of(Numbers.class).decode(message(json)).getOrThrow();
        }
    }

    record Seals(List<Sealed> seals) {}

    @Test
    void aConstructorMayDecodeAnotherMessage() {
        String json = "{\"values\":[9,9,9,9,9,9,9,9,9,9,9,9]}";
        Seals seals = new Seals(List.of(new Sealed(json, 1), new Sealed(json, 2), new Sealed(json, 3)));
        Schema<Seals> schema = Schema.of(Seals.class);

        assertThat(schema.decode(schema.encode(seals, LIMITS).getOrThrow()).getOrThrow())
                .isEqualTo(seals);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1_500, 4_500, 70_000, 2_500, 131_070, 131_071, 600_000})
    void bodiesOfEverySizeSurvive(int count) {
        Numbers numbers =
                new Numbers(LongStream.range(0, count).map(n -> n % 10).boxed().toList());
        Schema<Numbers> schema = Schema.of(Numbers.class);
        Encoded first = schema.encode(numbers, LIMITS).getOrThrow();
        Encoded second = schema.encode(new Numbers(Collections.nCopies(count, 7L)), LIMITS)
                .getOrThrow();

        assertThat(first.bodySize()).isEqualTo(second.bodySize());
        assertThat(schema.decode(first).getOrThrow().equals(numbers)).isTrue();
    }

    static final class Joined extends AbstractList<Long> {
        @Override
        public Long get(int index) {
            return 1L;
        }

        @Override
        public int size() {
            return 1;
        }

        @JsonValue
        String text() {
            return "one";
        }
    }

    @Test
    void aListWithASerializerOfItsOwnIsWrittenByThat() {
        Numbers numbers = new Numbers(new Joined());

        assertThat(written(JsonCodec.of(Numbers.class, List.of(), false), numbers, LIMITS))
                .isEqualTo(written(JsonCodec.of(Numbers.class, List.of(), false, true), numbers, LIMITS))
                .contains("one");
    }

    record Aliased(@JsonAlias("b") String a) {}

    record Formatted(
            @JsonFormat(shape = JsonFormat.Shape.STRING) long a) {}

    record Demanded(@JsonProperty(required = true) Optional<String> a) {}

    record Computed(String a) {
        public boolean isEmpty() {
            return a.isEmpty();
        }
    }

    interface Hiding {
        @JsonIgnore
        Optional<String> a();
    }

    record Inherited(Optional<String> a) implements Hiding {}

    @Retention(RetentionPolicy.RUNTIME)
    @JacksonAnnotationsInside
    @JsonAlias("b")
    @interface AlsoB {}

    record Bundled(@AlsoB String a) {}

    enum Parsed {
        A;

        @JsonCreator
        static Parsed of(String text) {
            return valueOf(text.strip());
        }
    }

    record Holder(List<Parsed> a) {}

    @ParameterizedTest
    @ValueSource(
            classes = {
                Aliased.class,
                Formatted.class,
                Demanded.class,
                Computed.class,
                Inherited.class,
                Bundled.class,
                Holder.class
            })
    void aTypeThatJacksonTreatsInItsOwnWayIsLeftToIt(Class<?> type) {
        ObjectMapper mapper = JsonMappers.mapper(List.of(), false);

        assertThat(DirectCodec.of(TypeModel.of(type, mapper), mapper)).isEmpty();
        assertThat(DirectCodec.of(TypeModel.of(Parcel.class, mapper), mapper)).isPresent();
    }

    @Test
    void aModuleHasItsSayAboutAPlainRecord() {
        Schema<Numbers> schema = Schema.of(Numbers.class)
                .modules(new SimpleModule().addSerializer(Long.class, ToStringSerializer.instance));
        Encoded message = schema.encode(new Numbers(List.of(5L)), LIMITS).getOrThrow();

        assertThat(message.body()).asString(UTF_8).isEqualTo("{\"values\":[\"5\"]}");
        assertThat(schema.decode(message).getOrThrow().values()).containsExactly(5L);
    }

    private static Encoded message(String json) {
        return Encoded.builder("", "").body(json.getBytes(UTF_8)).build();
    }

    /** Says which path a message takes, so that the comparison cannot pass by never taking the direct one. */
    private static final class DirectProbe {
        private final DirectCodec direct;
        private final ComponentRoles roles;

        DirectProbe(Class<?> type, boolean lenient) {
            ObjectMapper mapper = JsonMappers.mapper(List.of(), lenient);
            TypeModel model = TypeModel.of(type, mapper);
            direct = DirectCodec.of(model, mapper).orElseThrow();
            roles = new ComponentRoles(model, mapper, problem -> {});
        }

        boolean writes(Object payload) {
            return direct.write(payload, JsonMappers.factory(LIMITS), OutputStream.nullOutputStream());
        }

        String path(Encoded message, Limits limits) {
            JsonFactory factory = JsonMappers.factory(limits);
            var incoming = new MessageBeingRead(message, roles, factory, new BodyText(message.body(), UTF_8));
            try {
                return direct.read(message.body(), limits.maxNesting(), incoming) == null ? "general" : "direct";
            } catch (JsonMappingException fromAConstructor) {
                return "direct";
            }
        }
    }
}
