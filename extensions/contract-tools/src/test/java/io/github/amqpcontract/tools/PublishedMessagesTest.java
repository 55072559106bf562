package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The judge is a JSON Schema validator that shares no code with the export. */
class PublishedMessagesTest {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final Map<String, com.networknt.schema.Schema> JUDGES = new HashMap<>();
    private static final String DOCUMENT =
            AsyncApi.of(Everything.contract()).json().getOrThrow();

    @Provide
    Arbitrary<Class<?>> types() {
        return Arbitraries.of(Everything.TYPES);
    }

    @Property(tries = 500, seed = "7")
    void whatWePublishSatisfiesTheSchema(@ForAll("types") Class<?> type, @ForAll long seed) throws IOException {
        Encoded message = publishable(type, new Samples(seed));

        assertThat(complaints(type, "payload", JSON.readTree(message.body())))
                .as(new String(message.body(), UTF_8))
                .isEmpty();
        assertThat(complaints(type, "headers", JSON.valueToTree(message.headers())))
                .as(message.headers().toString())
                .isEmpty();
    }

    @Property(tries = 60, seed = "7")
    void theSchemaRequiresWhatOurReaderRequires(@ForAll("types") Class<?> type, @ForAll long seed) throws IOException {
        Encoded message = publishable(type, new Samples(seed));
        ObjectNode body = (ObjectNode) JSON.readTree(message.body());
        assertThat(Schema.of(type).decode(message).isOk()).isTrue();
        for (var field : body.properties()) {
            JsonNode without = body.deepCopy().without(field.getKey());
            boolean read = Schema.of(type)
                    .decode(message.toBuilder()
                            .body(JSON.writeValueAsBytes(without))
                            .build())
                    .isOk();
            assertThat(complaints(type, "payload", without).isEmpty())
                    .as(field.getKey())
                    .isEqualTo(read);
        }
    }

    @Example
    void theSchemaRefusesWhatBreaksAConstraintAtAnyDepth() throws IOException {
        JsonNode body = JSON.readTree("""
                {"code": "d", "brief": "long", "floor": -6, "ranged": 501, "price": 10.5, "grid": [[-1, 0]],
                 "counts": {"toolong": 1, "a": 0}, "sizes": ["XL"], "numbers": ["1"]}""");

        assertThat(String.join("\n", complaints(Everything.Constrained.class, "payload", body)))
                .contains(
                        "/code",
                        "/brief",
                        "/floor",
                        "/ranged",
                        "/price",
                        "/grid/0/1",
                        "toolong",
                        "/counts/a",
                        "/sizes/0",
                        "/numbers/0");
    }

    private static <T> Encoded publishable(Class<T> type, Samples samples) {
        for (int attempt = 0; attempt < 20_000; attempt++) {
            if (Schema.of(type).encode(type.cast(samples.of(type)), Limits.defaults())
                    instanceof Result.Ok<Encoded, ?> ok) {
                return ok.value();
            }
        }
        throw new AssertionError("no valid sample of " + type);
    }

    private static List<String> complaints(Class<?> type, String part, JsonNode value) throws IOException {
        String pointer = "/components/messages/" + type.getSimpleName() + "/" + part;
        if (!JUDGES.containsKey(pointer)) {
            JsonNode document = JSON.readTree(DOCUMENT);
            ObjectNode root = JSON.createObjectNode().set("components", document.get("components"));
            if (document.at(pointer).isObject()) {
                root.putArray("allOf").addObject().put("$ref", "#" + pointer);
            } else {
                root.put("maxProperties", 0);
            }
            JUDGES.put(
                    pointer,
                    SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                            .getSchema(root));
        }
        return JUDGES.get(pointer).validate(value).stream()
                .map(Object::toString)
                .toList();
    }
}
