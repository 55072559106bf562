package io.github.amqpcontract.console.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.dlq.letter.BodyView;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Date;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditableMessageTest {
    private static final Set<String> HEADERS = Set.of("shop", "at", "price", "small", "tenant");

    @Test
    void headersThatWereNotEditedKeepTheirTypes() {
        Encoded original = json("{}")
                .header("shop", "web".getBytes(UTF_8))
                .header("at", Date.from(Instant.ofEpochSecond(7)))
                .header("price", new BigDecimal("1.10"))
                .header("small", (short) 3)
                .header("tenant", "old")
                .build();
        EditableMessage message = new EditableMessage(original, BodyForm.JSON, HEADERS);
        MessageDraft start = message.start();

        Encoded edited = message.applyTo(
                        original, new MessageDraft(start.body(), start.headers().replace("old", "new"), ""))
                .getOrThrow();

        assertThat(edited.headers())
                .usingRecursiveComparison()
                .isEqualTo(original.toBuilder().header("tenant", "new").build().headers());
    }

    @Test
    void aBodyThatIsNoTextInItsCharsetIsEditedAsBytes() {
        Encoded latin =
                json("").body("{\"name\":\"Müller\"}".getBytes(ISO_8859_1)).build();
        EditableMessage message = new EditableMessage(latin, BodyForm.JSON, Set.of());
        MessageDraft start = message.start();

        Encoded labelled = message.applyTo(
                        latin,
                        new MessageDraft(
                                start.body(), "", start.properties().replace("json", "json; charset=ISO-8859-1")))
                .getOrThrow();

        assertThat(message.form()).isEqualTo(BodyForm.BASE64);
        assertThat(labelled.body()).isEqualTo(latin.body());
        assertThat(edit(labelled, BodyForm.JSON, "ller", "ßig").body())
                .asString(ISO_8859_1)
                .isEqualTo("{\"name\":\"Müßig\"}");
    }

    @Test
    void aCharacterThatTheCharsetLacksIsRefused() {
        Encoded latin = json("\"a\"")
                .contentType("application/json; charset=ISO-8859-1")
                .build();

        assertThat(new EditableMessage(latin, BodyForm.JSON, Set.of())
                        .applyTo(latin, new MessageDraft("\"€\"", "", "")))
                .matches(Result::isErr);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"n\": 0        | \"n\": 5             | \"n\": 0       | \"n\": 5",
                "\"n\": 0,       | ''                   | '\"n\": 0, '   | ''",
                "\"n\": 0,       | \"n\": 0, \"m\": [], | \"n\": 0,      | \"n\": 0, \"m\": [],",
                "1e3             | 1e3, 4               | 1e3            | 1e3,4"
            })
    void whatWasNotEditedKeepsItsSpacingAndItsEscapes(String shown, String typed, String written, String expected) {
        String body =
                "\ufeff {\"a\": \"M\\u00fcller \\/ \\ud800\", \"n\": 0, \"b\":[1.10,1e3],\"c\":\"AT\\u0026T\"}\r\n";

        String edited =
                new String(edit(json(body).build(), BodyForm.JSON, shown, typed).body(), UTF_8);

        assertThat(edited).isEqualToIgnoringWhitespace(body.replace(written, expected));
        assertThat(edited).startsWith("\ufeff {\"a\": \"M").endsWith("],\"c\":\"AT\\u0026T\"}\r\n");
    }

    @Test
    void anEditedBodyKeepsItsCompressionItsTypeAndItsLineEndings() {
        Encoded zipped = Compression.GZIP.apply(
                json("a,1\r\nb,2\r\n").contentType("text/csv").build());

        Encoded edited = edit(zipped, BodyForm.TEXT, "1\nb", "7\nb");

        assertThat(edited.contentEncoding()).contains("gzip");
        assertThat(edited.contentType()).contains("text/csv");
        assertThat(BodyView.of(edited).text()).isEqualTo("a,7\r\nb,2\r\n");
        assertThat(new EditableMessage(json("a\r\nb\n").build(), BodyForm.TEXT, Set.of()).form())
                .isEqualTo(BodyForm.BASE64);
    }

    @Test
    void anIssueIsMarkedOnTheLineWhereItsFieldWasTyped() {
        MessageDraft draft = new MessageDraft(
                "{\n\n \"lines\": [{},\n {\"unit_price\": 0}],\n\"stock\": {\n\"A/1\": 1}}", "{\n\"x-shop\": 1}", "");
        Result<Void, ValidationError> invalid = Result.err(
                ValidationError.of(Stream.of("lines[1].unitPrice", "lines[0].sku", "stock[A/1]", "headers.x-shop")
                        .map(path -> ValidationError.Issue.of(path, "is wrong"))
                        .toList()));

        assertThat(FieldIssue.in(draft, BodyForm.JSON, invalid))
                .extracting(issue -> issue.part() + " " + issue.line() + " " + issue.onItsLine())
                .containsExactlyInAnyOrder("body 4 true", "body 3 false", "body 6 true", "headers 2 true");
        assertThat(new FieldLines("{\n\"a\": 1,\n\"b\" 2}").lineOf("")).isEqualTo(3);
    }

    private static Encoded.Builder json(String body) {
        return Encoded.builder("", "").contentType("application/json").body(body.getBytes(UTF_8));
    }

    private static Encoded edit(Encoded original, BodyForm form, String shown, String typed) {
        EditableMessage message = new EditableMessage(original, form, Set.of());
        assertThat(message.start().body()).contains(shown);
        return message.applyTo(original, new MessageDraft(message.start().body().replace(shown, typed), "", ""))
                .getOrThrow();
    }
}
