package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever we write, we read back equal, and it satisfies the exported schema. The types are generated and compiled, and
 * the judge shares no code with the export. {@code -Dtypes.seed=N} tries others.
 */
class GeneratedTypesTest {
    private static final long SEED = Long.getLong("types.seed", 1);
    private static final int NESTED = 15;
    private static final int TYPES = 60;
    private static final int VALUES = 10;

    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    @Test
    void everyValueSurvivesAndSatisfiesTheExportedSchema(@TempDir Path folder) throws Exception {
        try (URLClassLoader loader =
                CompiledSource.load(folder, "Generated", new TypeGenerator(SEED).source(NESTED, TYPES))) {
            for (int i = 0; i < TYPES; i++) {
                check(loader.loadClass("Generated$T" + i));
            }
        }
    }

    private static <T> void check(Class<T> type) throws Exception {
        Contract contract =
                Contract.of(Event.of(Exchange.topic("all"), "one", type).externalConsumers());
        assertThat(contract.check().getOrThrow().warnings()).as("seed %d", SEED).isEmpty();
        JsonNode document = JSON.readTree(AsyncApi.of(contract).json().getOrThrow());
        com.networknt.schema.Schema payload = judge(document, type, "payload");
        com.networknt.schema.Schema headers = judge(document, type, "headers");
        Random random = new Random(SEED);
        for (int i = 0; i < VALUES; i++) {
            T value = type.cast(type.getMethod("sample", Random.class).invoke(null, random));
            Encoded message = Schema.of(type).encode(value, Limits.defaults()).getOrThrow();
            String about = "seed " + SEED + ", " + type.getSimpleName() + ": " + new String(message.body(), UTF_8) + " "
                    + message.headers();
            for (Schema<T> schema : List.of(Schema.of(type), Schema.of(type).lenient())) {
                assertThat(schema.decode(message))
                        .as(about)
                        .usingRecursiveComparison()
                        .isEqualTo(Result.ok(value));
            }
            assertThat(payload.validate(JSON.readTree(message.body())))
                    .as(about)
                    .isEmpty();
            assertThat(headers.validate(JSON.<JsonNode>valueToTree(message.headers())))
                    .as(about)
                    .isEmpty();
        }
    }

    private static com.networknt.schema.Schema judge(JsonNode document, Class<?> type, String part) {
        String pointer = "/components/messages/" + type.getSimpleName() + "/" + part;
        ObjectNode root = JSON.createObjectNode().set("components", document.get("components"));
        if (document.at(pointer).isObject()) {
            root.putArray("allOf").addObject().put("$ref", "#" + pointer);
        } else {
            root.put("maxProperties", 0);
        }
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(root);
    }
}
