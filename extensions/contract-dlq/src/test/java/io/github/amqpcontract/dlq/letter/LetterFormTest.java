package io.github.amqpcontract.dlq.letter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the tools save, show, search and group a letter. */
class LetterFormTest {
    static Stream<Encoded.Builder> keepsEveryByteOfABody() throws IOException {
        return Stream.of(
                letter("{\"a\":1.10}"),
                letter("{\"a\": \"M\\u00fcller \\ud800\", \"b\": 1E+2, \"c\": -0.0}\n"),
                letter("{\"a\":1,\"a\":2}"),
                letter("\ufeff{}"),
                letter(""),
                letter("null"),
                letter("[".repeat(2_000)),
                letter("").body("{\"a\":\"ü\"}".getBytes(ISO_8859_1)),
                letter("").body("{\"a\":\"ü\"}".getBytes(ISO_8859_1)).contentType("application/json; charset=latin1"),
                letter("").body("ü".getBytes(UTF_16)).contentType("text/plain; charset=UTF-16"),
                letter("a").contentType("text/plain; charset=ISO-2022-CN"),
                letter("").body(gzip("{\"a\":1}")).contentEncoding("gzip"),
                letter("").body(gzip("0".repeat(17 << 20))).contentEncoding("gzip"),
                letter("not gzip").contentEncoding("gzip"));
    }

    @ParameterizedTest
    @MethodSource
    void keepsEveryByteOfABody(Encoded.Builder letter) throws IOException {
        Encoded original = letter.build();

        Encoded read = LetterJson.read(saved(original));

        assertThat(read.body()).isEqualTo(original.body());
        assertThat(read.contentEncoding()).isEqualTo(original.contentEncoding());
    }

    @Test
    void keepsTheTypeOfEveryHeader() throws IOException {
        Date time = Date.from(Instant.parse("2027-01-02T03:04:05Z"));
        Encoded original = letter("{}")
                .header("bytes", "web".getBytes(UTF_8))
                .header("text", "d2Vi")
                .header("void", null)
                .header("numbers", Arrays.asList(1, 1L, 1L << 40, (short) 1, (byte) 1, 0.1f, 0.1, 1.0, Double.NaN))
                .header("a/b", Map.of("~", List.of(time, new BigDecimal("1.50"), true)))
                .priority(3)
                .timestamp(time.toInstant())
                .replyTo("back")
                .build();

        Encoded read = LetterJson.read(saved(original));

        assertThat(read.headers()).containsOnlyKeys(original.headers().keySet());
        original.headers()
                .forEach((name, value) -> assertThat(read.headers().get(name)).isEqualTo(value));
        assertThat(LetterJson.write(DeadLetter.of(read))).isEqualTo(LetterJson.write(DeadLetter.of(original)));
    }

    @Test
    void aBodyThatWasChangedInTheFileCounts() throws IOException {
        ObjectNode saved = (ObjectNode)
                saved(letter("").body(gzip("{\"a\":1}")).contentEncoding("gzip").build());
        saved.withObjectProperty("body").put("a", 2);

        Encoded read = LetterJson.read(saved);

        assertThat(read.body()).asString(UTF_8).isEqualTo("{\"a\":2}");
        assertThat(read.contentEncoding()).isEmpty();
    }

    @Test
    void readsADownloadThatHasItsPropertiesInAnObject() throws IOException {
        Encoded read = LetterJson.read(
                LetterJson.MAPPER.readTree("""
                {"messageId":"m","deadLetterQueue":"q.dlq","queue":"q","kind":"rejected","reason":"no","attempts":1,
                 "failedAt":1,"exchange":"orders","routingKey":"k",
                 "properties":{"contentEncoding":"gzip","priority":"2","timestamp":"2027-01-02T03:04:05Z"},
                 "headers":{"via":"d2Vi","at":"2027-01-02T03:04:05.000+00:00"},"binaryHeaders":["via"],"dateHeaders":["at"],
                 "bodyBase64":"%s"}""".formatted(Base64.getEncoder().encodeToString(gzip("{}")))));

        assertThat(BodyView.of(read).text()).isEqualTo("{}");
        assertThat(read.messageId()).contains("m");
        assertThat(read.headers().get("via")).isEqualTo("web".getBytes(UTF_8));
        assertThat(read.headers().get("at")).isEqualTo(Date.from(Instant.parse("2027-01-02T03:04:05Z")));
    }

    @Test
    void showsTextInItsCharsetAndReplacesNoByte() {
        Encoded.Builder latin = letter("").body("Müller".getBytes(ISO_8859_1));

        assertThat(BodyView.of(latin.build()).base64()).isTrue();
        assertThat(BodyView.of(
                        latin.contentType("text/plain;charset=iso-8859-1").build()))
                .isEqualTo(new BodyView("Müller", false, false, ISO_8859_1));
        assertThat(BodyView.of(letter("aü").build(), false, 2)).isEqualTo(new BodyView("a", false, true, UTF_8));
        assertThat(BodyOutline.indented("[\"\\ud800\\u00fc\"]")).isEqualTo("[\n  \"\\ud800ü\"\n]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "müller",
                "INV/2027/17",
                "AT&T",
                "\"quantity\": 0",
                "\"quantity\":0",
                "tenant: EU ",
                "No  Card",
                "say \"hi\""
            })
    void aSearchFindsWhatIsShownHoweverItWasEscaped(String query) {
        assertThat(searched()).contains(LetterText.wanted(query));
    }

    @ParameterizedTest
    @ValueSource(strings = {"error", "x-failed", "u00fc", "original"})
    void aSearchDoesNotFindOurOwnNames(String query) {
        assertThat(searched()).doesNotContain(LetterText.wanted(query));
    }

    private static String searched() {
        return LetterText.of(DeadLetter.of(
                letter("{\"a\":\"M\\u00fcller INV\\/2027\\/17 AT\\u0026T say \\\"hi\\\"\",\"quantity\":0,\"cut off")
                        .header("tenant", "eu")
                        .build()));
    }

    @Test
    void groupsReasonsButForTheirNumbersAndLosesNoQueuePastItsBound() {
        LetterGroups groups = new LetterGroups(1);

        LetterGroups.Group first = groups.groupOf("a", "defect", "order 17 failed");
        assertThat(first.reason()).isEqualTo("order 17 failed");

        assertThat(groups.groupOf("a", "defect", "order 1.50 failed")).isSameAs(first);
        assertThat(first.reason()).isEqualTo("order # failed");
        assertThat(groups.groupOf("b", "invalid", "x"))
                .isSameAs(groups.groupOf("b", "invalid", "y"))
                .extracting(LetterGroups.Group::queue, LetterGroups.Group::kind, LetterGroups.Group::reason)
                .containsExactly("b", "invalid", "(other reasons)");
    }

    private static JsonNode saved(Encoded letter) throws IOException {
        return LetterJson.MAPPER.readTree(LetterJson.MAPPER.writeValueAsBytes(LetterJson.write(DeadLetter.of(letter))));
    }

    private static Encoded.Builder letter(String body) {
        return Encoded.builder("", "billing.dlq")
                .body(body.getBytes(UTF_8))
                .header("x-failed-queue", "billing")
                .header("x-last-error", "no card")
                .header("x-original-routing-key", "order.placed");
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
