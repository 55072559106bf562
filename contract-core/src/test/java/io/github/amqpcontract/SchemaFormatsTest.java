package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.message;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaFormatsTest {
    private static final Limits LIMITS = Limits.defaults();

    private static final Schema<LocalDate> DAYS = Schema.from(Format.of(
                    LocalDate.class,
                    "text/x-day",
                    (day, limits) -> day.toString().getBytes(UTF_8),
                    (message, limits) -> LocalDate.parse(new String(message.body(), UTF_8)))
            .keyPart("year", day -> Integer.toString(day.getYear())));

    @Test
    void bytesTravelAsTheyAreCompressedOrNot() {
        for (byte[] body : List.of(new byte[0], new byte[] {0, -1, -2, 123})) {
            Encoded sent = Schema.bytes().encode(body, LIMITS).getOrThrow();
            assertThat(sent.body()).isEqualTo(body);
            assertThat(sent.contentType()).contains("application/octet-stream");
            assertThat(Schema.bytes().decode(sent).getOrThrow()).isEqualTo(body);
            assertThat(Schema.bytes().decode(Compression.GZIP.apply(sent)).getOrThrow())
                    .isEqualTo(body);
        }
    }

    @Test
    void textComesBackEqualAndIsNeverGarbled() {
        for (String text : List.of("", "é\r\n😀", "\uFEFFmarked", "😀a".repeat(10_000))) {
            Encoded sent = Schema.text().encode(text, LIMITS).getOrThrow();
            assertThat(sent.contentType()).contains("text/plain; charset=utf-8");
            assertThat(Schema.text().decode(Compression.DEFLATE.apply(sent))).isEqualTo(Result.ok(text));
        }
        assertThat(Schema.text().decode(message("\uFEFFa").build())).isEqualTo(Result.ok("a"));
        Encoded.Builder latin = message("").body("aé".getBytes(ISO_8859_1));
        assertThat(issue(Schema.text().decode(latin.build()))).isEqualTo("the body is not valid UTF-8 at byte 1");
        assertThat(Schema.text()
                        .decode(latin.contentType("text/plain; charset=latin1").build()))
                .isEqualTo(Result.ok("aé"));
        assertThat(issue(Schema.text().encode("\ud800", LIMITS))).contains("half of a surrogate pair");
    }

    @Test
    void everyFormatIsHeldToTheLimits() {
        Limits tight = LIMITS.maxBodyBytes(99);
        Encoded plain = Schema.bytes().encode(new byte[100], LIMITS).getOrThrow();
        assertThat(issue(Schema.bytes().encode(new byte[100], tight))).contains("maxBodyBytes");
        assertThat(issue(Schema.bytes().decode(plain, tight))).contains("maxBodyBytes");
        assertThat(issue(Schema.bytes().decode(Compression.GZIP.apply(plain), tight)))
                .contains("maxBodyBytes");
    }

    @Test
    void aFormatOfYourOwnReadsWhatItWrites() {
        Schema<LocalDate> days = Schema.from(Format.of(
                LocalDate.class,
                "text/x-day",
                (day, limits) -> day.toString().getBytes(UTF_8),
                (message, limits) -> LocalDate.parse(new String(message.body(), UTF_8))));
        assertThat(days.decode(days.encode(LocalDate.EPOCH, LIMITS).getOrThrow()))
                .isEqualTo(Result.ok(LocalDate.EPOCH));
    }

    @Test
    void aFormatOfYourOwnSaysWhyItRefusesAndFillsKeys() {
        LocalDate day = LocalDate.of(2030, 1, 31);
        assertThat(issue(DAYS.decode(message("soon").build())))
                .startsWith("the body is not valid text/x-day: Text 'soon'");
        assertThat(issue(DAYS.validate("text"))).contains("but is a java.lang.String");
        assertThat(DAYS.keyValue(day, "year")).contains("2030");
        assertThat(DAYS.keyProblem("month").orElseThrow()).contains("no part \"month\"");
        assertThat(Schema.text()).isEqualTo(Schema.text()).isNotEqualTo(Schema.of(String.class));
    }

    @Test
    void aFormatWithAPartMissingIsAProblem() {
        assertThat(Schema.from(null).problems()).singleElement().asString().contains("null");
        assertThat(Schema.from(Format.of(String.class, "a/b", null, null)).problems())
                .hasSize(1);
    }

    @Test
    void aFormatThatRunsOutOfMemoryBlamesNoMessage() {
        Schema<String> greedy =
                Schema.from(Format.of(String.class, "a/b", (text, limits) -> new byte[0], (message, limits) -> {
                    throw new IOException(new OutOfMemoryError());
                }));
        assertThatThrownBy(() -> greedy.decode(message("").build())).isInstanceOf(OutOfMemoryError.class);
    }

    @Test
    void aSchemaCanLeaveDecodingToAnother() {
        Schema<CharSequence> chosen = Schema.of(CharSequence.class)
                .decodedBy(
                        List.of(),
                        message -> message.routingKey().equals("text")
                                ? Result.ok(Schema.text())
                                : Result.err(ValidationError.of("", "no such key")));
        assertThat(chosen.decode(message("a").to("", "text").build())).isEqualTo(Result.ok("a"));
        assertThat(issue(chosen.decode(message("a").build()))).isEqualTo("no such key");
    }
}
