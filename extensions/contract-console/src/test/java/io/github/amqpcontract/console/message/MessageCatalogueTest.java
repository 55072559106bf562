package io.github.amqpcontract.console.message;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Future;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Negative;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Past;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MessageCatalogueTest {
    enum Urgency {
        LOW,
        HIGH
    }

    @SuppressWarnings("ArrayRecordComponent") // as a payload may have it
    record ConstrainedTexts(
            @NotBlank @Pattern(regexp = "[A-Z]{2}-\\d{4}") String code,
            @Email String mail,
            @Size(min = 20, max = 22) String padded,
            @Size(max = 2) String tiny,
            UUID uuid,
            URI link,
            byte[] bytes) {}

    record ConstrainedNumbers(
            @Min(10) int least,
            @Negative long below,

            @DecimalMin(value = "0.1", inclusive = false) @DecimalMax("0.2")
            BigDecimal narrow,

            @Header("x-count") @Min(5) int count,
            @Header("x-price") BigDecimal price) {}

    record ConstrainedTimes(@Future Instant due, @Past LocalDate born, LocalDateTime local, Duration length) {}

    record CategoryTree(
            Urgency urgency,
            List<CategoryTree> children,
            Optional<CategoryTree> parent,
            @NotEmpty Map<Urgency, @Positive Integer> counts) {}

    sealed interface Tender {
        record ByCard(@Size(min = 2) List<@NotBlank String> numbers) implements Tender {}

        record InCash(int cents) implements Tender {}
    }

    static Stream<Schema<?>> makesAValidExample() {
        return Stream.of(
                Schema.of(ConstrainedTexts.class),
                Schema.of(ConstrainedNumbers.class),
                Schema.of(ConstrainedTimes.class),
                Schema.of(CategoryTree.class),
                Schema.of(Tender.class),
                Schema.text(),
                Schema.bytes());
    }

    @ParameterizedTest
    @MethodSource
    void makesAValidExample(Schema<?> schema) {
        MessageDraft example = describe(schema).example();

        assertThat(example.decode(schema)).as(example.toString()).matches(Result::isOk);
    }

    @Test
    void listsNestedFieldsAndHeadersWithTheirRules() {
        assertThat(rows(ConstrainedTexts.class))
                .contains("code [matches [A-Z]{2}-\\d{4}, length at least 1]", "mail [Email]");
        assertThat(rows(ConstrainedNumbers.class))
                .contains("narrow [above 0.1, at most 0.2]", "headers.x-count [at least 5]");
        assertThat(rows(Tender.class)).contains("(ByCard).numbers [size at least 2]", "(ByCard).numbers[] [not blank]");
        assertThat(rows(CategoryTree.class))
                .contains("urgency [one of LOW, HIGH]")
                .hasSizeLessThan(10);
    }

    @Test
    void indentsJsonAndChangesNoNumber() {
        assertThat(JsonOutline.indented("{\"a\":[1.10,12345678901234567890],\"a\":{}}"))
                .isEqualTo("{\n  \"a\": [\n    1.10,\n    12345678901234567890\n  ],\n  \"a\": {}\n}");
        assertThat(List.of("", "{\"a\":", "1 2", "[".repeat(500) + "]".repeat(500)))
                .allMatch(text -> JsonOutline.indented(text).equals(text));
    }

    private static List<String> rows(Class<?> type) {
        return describe(Schema.of(type)).fields().stream()
                .map(row -> row.path() + " " + row.rules())
                .toList();
    }

    private static MessageCatalogue.MessageDetails describe(Schema<?> schema) {
        Event<?> event = Event.of(Exchange.topic("shop"), "key", schema).externalConsumers();
        return new MessageCatalogue(Contract.of(event).check().getOrThrow()).describe(event);
    }
}
