package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.message;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class SchemaBodiesTest {
    record Note(String text) {}

    record Nest(List<Nest> in) {}

    private static final Schema<Note> NOTES = Schema.of(Note.class);
    private static final String JSON = "{\"text\":\"é\"}";
    private static final Result<Note, ValidationError> READ = Result.ok(new Note("é"));

    @Test
    void readsPlainJsonHoweverItIsLabelled() {
        for (String encoding : List.of("UTF-8", "utf8", "Identity", "")) {
            assertThat(NOTES.decode(message(JSON).contentEncoding(encoding).build()))
                    .isEqualTo(READ);
        }
        for (String type :
                List.of("text/plain", "application/json; charset=utf-8", "a/b;Charset=\"UTF8\"", "a/b;v=1")) {
            assertThat(NOTES.decode(message(JSON).contentType(type).build())).isEqualTo(READ);
        }
        assertThat(NOTES.decode(message("\uFEFF{\r\n  'text': 'é'\r\n}\r\n").build()))
                .isEqualTo(READ);
    }

    @Test
    void neverGarblesText() {
        Encoded.Builder latin = message("").body(JSON.getBytes(ISO_8859_1));
        assertThat(issue(NOTES.decode(latin.build()))).isEqualTo("the body is not valid UTF-8 at byte 9");
        assertThat(NOTES.decode(
                        latin.contentType("text/plain; charset=ISO-8859-1").build()))
                .isEqualTo(READ);
        assertThat(NOTES.decode(latin.body(JSON.getBytes(UTF_16))
                        .contentType("a/b; charset=utf-16")
                        .build()))
                .isEqualTo(READ);
        assertThat(issue(NOTES.decode(
                        message(JSON).contentType("a/b; charset=latin1").build())))
                .contains("ISO-8859-1, but the body reads as UTF-8");
        assertThat(issue(NOTES.decode(
                        message(JSON).contentType("a/b; charset=runes").build())))
                .contains("\"runes\"");
        byte[] overlong = "{\"text\":\"\u00c0\u00af\"}".getBytes(ISO_8859_1);
        assertThat(issue(NOTES.decode(message("").body(overlong).build()))).contains("not valid UTF-8");
    }

    @Test
    void inflatesWhatItCompresses() {
        for (Compression compression : List.of(Compression.GZIP, Compression.DEFLATE)) {
            Encoded packed = compression.apply(message(JSON).build());
            assertThat(packed.contentEncoding()).contains(compression.name());
            assertThat(packed.body()[0]).isEqualTo((byte) (compression.equals(Compression.GZIP) ? 0x1f : 0x78));
            assertThat(compression.apply(packed)).isSameAs(packed);
            String shouted = compression.name().toUpperCase(Locale.ROOT);
            assertThat(NOTES.decode(packed.toBuilder().contentEncoding(shouted).build()))
                    .isEqualTo(READ);
            byte[] cut = Arrays.copyOf(packed.body(), packed.bodySize() - 2);
            assertThat(issue(NOTES.decode(packed.toBuilder().body(cut).build())))
                    .contains("not valid " + compression);
        }
        assertThat(issue(NOTES.decode(message(JSON).contentEncoding("br").build())))
                .startsWith("contentEncoding: \"br\" is unknown");
    }

    @Test
    void holdsTheBodyLimitToTheByte() {
        Note note = new Note("a".repeat(20_000));
        Encoded plain = NOTES.encode(note, Limits.defaults()).getOrThrow();
        Limits exact = Limits.defaults().maxBodyBytes(plain.bodySize());
        Limits tight = exact.maxBodyBytes(plain.bodySize() - 1);
        assertThat(NOTES.encode(note, exact).isOk()).isTrue();
        assertThat(issue(NOTES.encode(note, tight))).startsWith("body: ").contains("maxBodyBytes");
        assertThat(issue(NOTES.encode(note, exact.maxBodyBytes(10)))).startsWith("body: ");
        for (Encoded message : List.of(plain, Compression.GZIP.apply(plain))) {
            assertThat(NOTES.decode(message, exact)).isEqualTo(Result.ok(note));
            assertThat(issue(NOTES.decode(message, tight))).startsWith("body: ").contains("maxBodyBytes");
        }
    }

    @Test
    void holdsTheNestingLimitBothWays() {
        Schema<Nest> nests = Schema.of(Nest.class);
        Nest four = new Nest(List.of(new Nest(List.of())));
        Limits exact = Limits.defaults().maxNesting(4);
        Encoded encoded = nests.encode(four, exact).getOrThrow();
        assertThat(nests.decode(encoded, exact)).isEqualTo(Result.ok(four));
        assertThat(issue(nests.decode(encoded, exact.maxNesting(3)))).contains("limit of 3 levels");
        assertThat(issue(nests.encode(four, exact.maxNesting(3)))).contains("limit of 3 levels");
        assertThat(issue(NOTES.decode(message("{'other':" + "[".repeat(100_000)).build())))
                .contains("maxNesting");
        assertThat(issue(nests.decode(message("{'in':[".repeat(100_000)).build(), exact.maxNesting(1000))))
                .containsAnyOf("maxNesting", "stack");
    }

    @Test
    void countsOnlyThePublishersHeadersAgainstTheLimit() {
        Limits limits = Limits.defaults().maxHeaderBytes(100);
        Encoded.Builder retried = message(JSON).header("x-last-error", "e".repeat(200));
        assertThat(NOTES.decode(retried.build(), limits)).isEqualTo(READ);
        assertThat(issue(NOTES.decode(retried.header("own", "e".repeat(200)).build(), limits)))
                .contains("maxHeaderBytes");
    }
}
