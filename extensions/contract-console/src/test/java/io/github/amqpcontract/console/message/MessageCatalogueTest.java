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
import jakarta.validation.constraints.Max;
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
import java.util.Set;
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

    record ConstrainedSets(
            @Size(min = 2) Set<String> tags,
            @Size(min = 3) Set<@Size(max = 2) String> tiny,
            @Size(min = 3) Set<@Pattern(regexp = "[a-c]") String> letters,
            @Size(min = 2) Set<@Email String> mails,
            @Size(min = 3) Set<@Max(-5) Integer> numbers,
            @Size(min = 3) Set<@Min(0) @Max(2) Long> digits,
            @Size(min = 2) Set<Urgency> urgencies,
            @Size(min = 2) Set<@Past LocalDate> days,
            @Size(min = 2) Set<Tender.InCash> records,
            @Size(min = 2) Map<LocalDate, String> byDay) {}

    record PriceInEuros(BigDecimal euros) {}

    private static final Schema<PriceInEuros> SECOND_VERSION = Schema.of(PriceInEuros.class)
            .version(2)
            .upgrade(1, Tender.InCash.class, old -> new PriceInEuros(BigDecimal.valueOf(old.cents(), 2)));

    static Stream<Schema<?>> makesAValidExample() {
        return Stream.of(
                Schema.of(ConstrainedTexts.class),
                Schema.of(ConstrainedNumbers.class),
                Schema.of(ConstrainedTimes.class),
                Schema.of(CategoryTree.class),
                Schema.of(Tender.class),
                Schema.of(ConstrainedSets.class),
                SECOND_VERSION,
                Schema.text(),
                Schema.bytes());
    }

    @ParameterizedTest
    @MethodSource
    void makesAValidExample(Schema<?> schema) {
        MessageDraft example = describe(schema).example();

        assertThat(EditableMessage.decode(example, schema))
                .as(example.toString())
                .matches(Result::isOk);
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
    void describesEachVersionThatItUpgrades() {
        MessageCatalogue.MessageDetails details = describe(SECOND_VERSION);

        assertThat(details.version()).isEqualTo(2);
        assertThat(details.related()).singleElement().satisfies(first -> {
            assertThat(first.title()).startsWith("Version 1");
            assertThat(first.fields()).extracting(SchemaFields.FieldRow::path).containsExactly("cents");
        });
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
