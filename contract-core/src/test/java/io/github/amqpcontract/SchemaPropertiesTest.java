package io.github.amqpcontract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

@SuppressWarnings("ArrayRecordComponent") // users' records hold arrays too
class SchemaPropertiesTest {
    sealed interface Part {
        record Leaf(@Positive BigDecimal amount, Instant at, byte[] data) implements Part {}

        record Branch(String name, List<Part> parts, Map<String, Double> weights, Optional<Byte> rank)
                implements Part {}
    }

    private static final Schema<Part> PARTS = Schema.of(Part.class);
    private static final String SAMPLE = ("{'type':'Branch','name':'é','weights':{'a':1.5},'rank':7,'parts':["
                    + "{'type':'Leaf','amount':0.10,'at':'2030-01-31T09:30:00Z','data':'AQI='}]}")
            .replace('\'', '"');

    @Property(seed = "1", tries = 500)
    void anyBytesGiveAValueOrAnErr(@ForAll byte[] body, @ForAll("encodings") String encoding) {
        assertSettled(
                Encoded.builder("", "").body(body).contentEncoding(encoding).build());
    }

    @Property(seed = "2", tries = 2000)
    void anyEditOfAGoodBodyGivesAValueOrAnErr(
            @ForAll @IntRange(max = 150) int at,
            @ForAll @IntRange(max = 6) int removed,
            @ForAll("splices") String splice) {
        String body = new StringBuilder(SAMPLE)
                .replace(Math.min(at, SAMPLE.length()), at + removed, splice)
                .toString();
        assertSettled(Encoded.builder("", "").body(body.getBytes(UTF_8)).build());
    }

    @Property(seed = "3", tries = 300)
    void anyTextComesBackTheSameOrIsRefused(@ForAll("texts") String text) {
        Part part = new Part.Branch(text, List.of(), Map.of(text, 1.0), Optional.empty());
        Result<Encoded, ValidationError> encoded = PARTS.encode(part, Limits.defaults());
        assertThat(encoded.isOk()).isEqualTo(UTF_8.newEncoder().canEncode(text));
        if (encoded.isOk()) {
            assertThat(PARTS.decode(encoded.getOrThrow())).isEqualTo(Result.ok(part));
        }
    }

    private static void assertSettled(Encoded message) {
        Result<Part, ValidationError> result = PARTS.decode(message);
        if (result.isOk()) {
            assertThat(PARTS.validate(result.getOrThrow()).isOk()).isTrue();
        } else {
            assertThat(SchemaCalls.issues(result))
                    .isNotEmpty()
                    .allSatisfy(issue ->
                            assertThat(issue).hasSizeLessThan(400).doesNotContain("fasterxml", "Source:", "Feature"));
        }
    }

    @Provide
    Arbitrary<String> encodings() {
        return Arbitraries.of("", "gzip", "deflate");
    }

    @Provide
    Arbitrary<String> splices() {
        return Arbitraries.of(
                "",
                "\"",
                "{",
                "}",
                "[",
                "]",
                ",",
                ":",
                "null",
                "NaN",
                "-",
                "+",
                "/*",
                "0",
                "e999999999",
                "\\",
                "\\ud800",
                "\0",
                "9".repeat(2000),
                "[".repeat(2000),
                "\"type\":\"Leaf\",");
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of("a", "\"", "\\", "\0", "\n", "é", "\uFEFF", "\uFFFF", "😀", "\ud83d", "\ude00")
                .list()
                .ofMaxSize(5)
                .map(pieces -> String.join("", pieces));
    }
}
