package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.issues;
import static io.github.amqpcontract.SchemaCalls.read;
import static io.github.amqpcontract.SchemaCalls.roundTrip;
import static io.github.amqpcontract.SchemaCalls.write;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SchemaConstraintsTest {
    sealed interface Item {}

    record Line(@NotBlank String sku, @Positive int quantity) implements Item {}

    record Order(
            @Size(min = 2) @Pattern(regexp = "[A-Z]+") String id,
            List<@Valid Line> lines,
            Map<@Size(max = 1) String, List<@Positive Integer>> stock,
            Optional<Item> gift) {}

    record Loose(
            Optional<@NotBlank String> note,
            @Nullable @NotBlank String nick) {}

    record Worded(
            @DecimalMin("0.01") BigDecimal low,
            @DecimalMax(value = "9", inclusive = false) BigDecimal high,
            @DurationMin(seconds = 5) Duration took,

            @Size(max = 1, message = "${validatedValue} is longer than {max}")
            String text) {}

    @Retention(RetentionPolicy.RUNTIME)
    @Constraint(validatedBy = Ascending.class)
    @interface Ordered {
        String message() default "must not end before it starts";

        Class<?>[] groups() default {};

        Class<? extends Payload>[] payload() default {};
    }

    private static final class Ascending implements ConstraintValidator<Ordered, Span> {
        @Override
        public boolean isValid(Span span, ConstraintValidatorContext context) {
            return span.from() <= span.to();
        }
    }

    @Ordered
    record Span(@Positive Integer from, Integer to) {
        @AssertTrue(message = "must span less than 10")
        boolean isBrief() {
            return to - from < 10;
        }
    }

    record Spans(List<Span> spans) {}

    record Tags(List<@NotBlank String> tags) {}

    @Test
    void listsEveryBrokenConstraintInOrderBothWays() {
        Line good = new Line("a", 1);
        Order order = new Order(
                "a", List.of(good, good, new Line(" ", 0)), Map.of("ab", List.of(1, -1)), Optional.of(new Line("", 1)));
        List<String> expected = List.of(
                "id: must match \"[A-Z]+\"",
                "id: size must be between 2 and 2147483647",
                "lines[2].sku: must not be blank",
                "lines[2].quantity: must be greater than 0",
                "stock[ab]: size must be between 0 and 1",
                "stock[ab][1]: must be greater than 0",
                "gift.sku: must not be blank");
        assertThat(issues(write(Order.class, order))).isEqualTo(expected);
        String json = "{'id':'a','lines':[G,G,{'sku':' ','quantity':0}],'stock':{'ab':[1,-1]},"
                + "'gift':{'type':'Line','sku':'','quantity':1}}";
        assertThat(issues(read(Order.class, json.replace("G", "{'sku':'a','quantity':1}"))))
                .isEqualTo(expected);
    }

    @Test
    void anAbsentValueBreaksNoConstraint() {
        assertThat(roundTrip(Loose.class, new Loose(Optional.empty(), null))).isEqualTo("{}");
        assertThat(issue(read(Loose.class, "{'note':''}"))).isEqualTo("note: must not be blank");
        assertThat(issue(read(Loose.class, "{'nick':''}"))).isEqualTo("nick: must not be blank");
    }

    @Test
    void wordsMessagesAlikeInEveryLocaleAndLeavesTheValueOut() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            assertThat(issues(
                            write(Worded.class, new Worded(BigDecimal.ZERO, BigDecimal.TEN, Duration.ZERO, "${1+1}"))))
                    .containsExactly(
                            "low: must be greater than or equal to 0.01",
                            "high: must be less than 9",
                            "took: must be longer than or equal to 5 seconds",
                            "text: the value is longer than 1");
            assertThat(issue(write(Line.class, new Line("", 1)))).isEqualTo("sku: must not be blank");
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void checksRulesThatSpanComponents() {
        assertThat(roundTrip(Span.class, new Span(1, 2))).isEqualTo("{'from':1,'to':2}");
        assertThat(issues(write(Spans.class, new Spans(List.of(new Span(2, 1), new Span(1, 20))))))
                .containsExactly("spans[0]: must not end before it starts", "spans[1].brief: must span less than 10");
    }

    @Test
    void aValidatorThatThrowsHidesNoOtherIssue() {
        assertThat(issues(write(Span.class, new Span(0, null))))
                .startsWith("from: must be greater than 0", "to: is required")
                .last()
                .asString()
                .contains("a constraint's validator threw");
    }

    @Test
    void givesUpListingAFloodOfViolations() {
        assertThat(issues(write(Tags.class, new Tags(Collections.nCopies(100_000, "")))))
                .containsExactly("tags: breaks too many constraints to list");
    }
}
