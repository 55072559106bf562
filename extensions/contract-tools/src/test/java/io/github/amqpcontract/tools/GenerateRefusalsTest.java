package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.github.amqpcontract.ContractError;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What cannot be read or expressed is an Err that names its place. */
@Timeout(60)
class GenerateRefusalsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {not: {type: string}}                                    | /a/not: has no counterpart
            {type: [string, integer]}                                | /a: allows several JSON types
            {oneOf: [{type: string}, {type: integer}]}               | /a: has alternatives
            {oneOf: [{properties: {b: {}}}, {properties: {c: {}}}]}  | /a: has alternatives
            {type: array, items: [{type: string}]}                   | /a/items: gives each position
            {type: integer, multipleOf: 3, allOf: [{multipleOf: 2}]} | /a/allOf/0/multipleOf: is a second step
            {type: string, pattern: "[a-"}                           | /a/pattern: is not a regular expression
            {type: 'null'}                                           | /a: forbids every value
            {allOf: [true, false]}                                   | /a: forbids every value
            {enum: [1, a]}                                           | /a: lists values
            {properties: {b: {}}, additionalProperties: {type: string}} | /a/additionalProperties: gives a type
            {type: string, x-constraints: ["Size(min=1) String b, @Size(max=2)"]} | /a/x-constraints/0: is not a constraint
            """)
    void whatCannotBeExpressedIsAnErrUnlessTheUserTakesThePart(String schema, String complaint) throws Exception {
        GeneratedContract.Builder builder = CompiledContract.from(folder, withProperty(schema));

        assertThat(refusal(builder)).startsWith("#/channels/c/messages/m/payload/properties" + complaint);
        assertThat(builder.partial(true).generate().getOrThrow().notes().toString())
                .contains(complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {address: "a/{b}", messages: {m: {}}}                                      | #/channels/c: has a parameter inside a word
            {address: "a.{b}", messages: {m: {payload: {properties: {b: {type: string}}}}}} | #/channels/c: sends under "a.{b}"
            {address: a, messages: {m: {payload: {schemaFormat: application/vnd.apache.avro, schema: {type: record}}}}} | #/channels/c/messages/m/payload/schema: describes a body
            {address: a, messages: {m: {}}, bindings: {amqp: {is: queue, queue: {type: quorum, durable: false}}}} | #/channels: make a contract that fails its check
            """)
    void aChannelThatCannotBeExpressedIsNamed(String channel, String complaint) throws Exception {
        assertThat(refusal(CompiledContract.from(folder, "asyncapi: 3.0.0\nchannels:\n  c: " + channel)))
                .startsWith(complaint);
    }

    @Test
    void aReferenceIsFollowedWithinTheFolderAndNowhereElse() throws Exception {
        Path inside = Files.createDirectories(folder.resolve("api/schemas")).getParent();
        Path outside = Files.writeString(folder.resolve("outside.yaml"), "{type: string}");
        Files.writeString(
                inside.resolve("schemas/money.yaml"), "{properties: {cents: {$ref: '../common%20types.json#/Cents'}}}");
        Files.writeString(
                inside.resolve("common types.json"), "{\"Cents\": {\"type\": \"integer\", \"format\": \"int32\"}}");
        Files.createSymbolicLink(inside.resolve("link.yaml"), outside);

        assertThat(CompiledContract.from(inside, withProperty("{$ref: schemas/money.yaml}"))
                        .generate()
                        .getOrThrow()
                        .source())
                .contains("record Money(Optional<Integer> cents)");
        for (String reference : List.of(
                "../outside.yaml",
                "%2e%2e/outside.yaml",
                "../none.yaml",
                "link.yaml",
                outside.toString(),
                outside.toUri().toString())) {
            assertThat(refusal(CompiledContract.from(inside, withProperty("{$ref: '" + reference + "'}"))))
                    .contains("outside the document's folder");
        }
    }

    @Test
    void cyclesAndAbsurdSizesAreRefused() throws Exception {
        String here = "#/channels/c/messages/m/payload/properties/a";
        String aliases = IntStream.range(1, 12)
                .mapToObj(level -> "l%d: &l%1$d [%s]\n".formatted(level, ("*l" + (level - 1) + ", ").repeat(9) + "0"))
                .collect(Collectors.joining("", "l0: &l0 [0]\n", ""));
        Map<String, String> documents = Map.of(
                withProperty("{$ref: '" + here + "'}"),
                "cycle",
                withProperty("{$ref: '" + here + "/b'}"),
                "cycle",
                withProperty("{allOf: [{$ref: '" + here + "'}]}"),
                "cycle",
                withProperty("{type: array, items: {$ref: '" + here + "'}}"),
                "cycle",
                withProperty("{$ref: '#/none'}"),
                "where there is nothing",
                aliases + withProperty("{}"),
                "aliases form a cycle, or multiply",
                "{\"a\": " + "[".repeat(500) + "]".repeat(500) + "}",
                "deep",
                withProperty("{}") + "\n# a comment".repeat(800_000),
                "over the limit of 8 MiB",
                withProperty(IntStream.range(0, 300)
                        .mapToObj(n -> "p" + n + ": {}")
                        .collect(Collectors.joining(", ", "{properties: {", "}}"))),
                "more properties",
                "openapi: 3.0.0",
                "Is this an AsyncAPI document?");

        for (Map.Entry<String, String> document : documents.entrySet()) {
            assertThat(CompiledContract.from(folder, document.getKey())
                            .generate()
                            .toString())
                    .as("%.200s", document.getKey())
                    .startsWith("Err")
                    .contains(document.getValue());
        }
    }

    @Test
    void aliasesOfYamlAreFollowedInsideEachOther() throws Exception {
        String anchors =
                "x-id: &id {type: string, format: uuid}\nx-base: &base {type: object, properties: {id: *id}}\n";

        assertThat(CompiledContract.from(folder, anchors + withProperty("{<<: *base, required: [id]}"))
                        .generate()
                        .getOrThrow()
                        .source())
                .contains("record A(UUID id)");
    }

    @Test
    void aPartThatIsNothingIsNoContract() throws Exception {
        assertThat(refusal(CompiledContract.from(
                                folder, "asyncapi: 3.0.0\nchannels: {c: {address: 'a/{b}', messages: {m: {}}}}")
                        .partial(true)))
                .contains("has a parameter inside a word", "nothing that a contract can express");
    }

    @Test
    void referencesThatDoubleAtEachStepMakeOneTypeForEachStep() throws Exception {
        String steps = IntStream.range(0, 200)
                .mapToObj(
                        n -> "  S%d: {properties: {a: {$ref: '#/definitions/S%d'}, b: {$ref: '#/definitions/S%2$d'}}}\n"
                                .formatted(n, n + 1))
                .collect(Collectors.joining("", "\ndefinitions:\n", "  S200: {type: string}"));

        String source = CompiledContract.from(folder, withProperty("{$ref: '#/definitions/S0'}") + steps)
                .generate()
                .getOrThrow()
                .source();

        assertThat(source.lines().filter(line -> line.contains("record S"))).hasSize(200);
    }

    @Test
    void aNameThatIsNoneOrAMissingFileIsAnErr() {
        assertThat(refusal(GeneratedContract.from(folder, "../a", "b c"))).contains("package: ", "name: ");
        assertThat(refusal(GeneratedContract.from(folder.resolve("none"), "a", "B")))
                .contains("does not exist");
        assertThat(refusal(GeneratedContract.from(null, null, null))).contains("null");
    }

    private static String withProperty(String schema) {
        return "asyncapi: 3.0.0\nchannels: {c: {address: c, messages: {m: {payload: {properties: {a: " + schema
                + "}}}}}}";
    }

    private static String refusal(GeneratedContract.Builder builder) {
        return builder.generate()
                .match(
                        generated -> fail("generated " + generated.source()),
                        ContractError::toString,
                        cause -> fail("threw", cause));
    }
}
