package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.codec.model.JacksonMappings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Jackson, set up to be strict. */
public final class JsonMappers {
    private static final int USUAL_NESTING = Limits.defaults().maxNesting();
    private static final JsonFactory USUAL = newFactory(USUAL_NESTING, false);
    private static final Map<Integer, JsonFactory> BY_NESTING = new ConcurrentHashMap<>();
    private static final Map<Boolean, ObjectMapper> PLAIN = new ConcurrentHashMap<>();

    private JsonMappers() {}

    public static ObjectMapper mapper(List<Module> modules, boolean lenient) {
        return modules.isEmpty()
                ? PLAIN.computeIfAbsent(lenient, unused -> build(modules, lenient))
                : build(modules, lenient);
    }

    public static boolean hasNoUserModules(ObjectMapper mapper) {
        return PLAIN.containsValue(mapper);
    }

    /** Its parsers leave duplicate fields to a {@link MessageParser}. */
    public static JsonFactory factory(Limits limits) {
        return limits.maxNesting() == USUAL_NESTING
                ? USUAL
                : BY_NESTING.computeIfAbsent(limits.maxNesting(), nesting -> newFactory(nesting, false));
    }

    private static JsonFactory newFactory(int nesting, boolean findsDuplicates) {
        return new JsonFactoryBuilder()
                .configure(StreamReadFeature.STRICT_DUPLICATE_DETECTION, findsDuplicates)
                // A map's keys are field names too, and interning ever new ones makes decoding three times as slow.
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(nesting)
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(nesting)
                        .build())
                .build();
    }

    private static ObjectMapper build(List<Module> modules, boolean lenient) {
        AtomicReference<ObjectMapper> built = new AtomicReference<>();
        Supplier<ObjectMapper> self = () -> Objects.requireNonNull(built.get());
        boolean hasKotlinModule = modules.stream().map(Module::getTypeId).anyMatch(JacksonMappings::isKotlinModule);
        ObjectMapper mapper = JsonMapper.builder(newFactory(USUAL_NESTING, true))
                .annotationIntrospector(new JsonConventions(
                        type -> !modules.isEmpty() && new JacksonMappings(self.get()).hasSerializerFromModule(type),
                        property -> new JacksonMappings(self.get()).unboxedIn(property)))
                .defaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_ABSENT, Include.ALWAYS))
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .enable(
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS,
                        DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(
                        SerializationFeature.FAIL_ON_EMPTY_BEANS,
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                        SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .withCoercionConfig(
                        LogicalType.Textual,
                        text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                                .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                                .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
                .addModules(new Jdk8Module(), new JavaTimeModule(), ours(new ReadingSetup(lenient, self)))
                .addModules(hasKotlinModule ? List.of() : List.of(new ValueClassModule()))
                .addModules(modules)
                .build();
        built.set(mapper);
        return mapper;
    }

    @SuppressWarnings("unchecked") // a delegating deserializer is one of Object, whatever it reads
    private static Module ours(ReadingSetup reading) {
        SimpleModule module = new SimpleModule("amqp-contract")
                .addAbstractTypeMapping(Set.class, LinkedHashSet.class)
                .setSerializerModifier(new WritingSetup())
                .setDeserializerModifier(reading);
        // Jackson shows no modifier its readers of trees.
        Stream.of(JsonNode.class, ObjectNode.class, ArrayNode.class)
                .forEach(tree -> module.addDeserializer(
                        (Class<Object>) (Class<?>) tree,
                        new FreeFormReader(JsonNodeDeserializer.getDeserializer(tree))));
        return module;
    }
}
