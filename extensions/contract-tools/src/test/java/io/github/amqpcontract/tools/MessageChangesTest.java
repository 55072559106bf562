package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Past;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class MessageChangesTest {
    record Base(String id, int count) {}

    record Extended(String id, int count, String extra) {}

    record MaybeExtended(String id, int count, Optional<String> extra) {}

    record Deep<T>(Optional<List<Map<String, Inner<T>>>> outer) {}

    record Inner<T>(T inner) {}

    @Test
    void aRequiredFieldBreaksNewConsumersWhenAddedAndOldOnesWhenRemoved() {
        assertThat(changes(Base.class, Extended.class)).containsExactly("field-added extra: new consumers");
        assertThat(changes(Extended.class, Base.class)).containsExactly("field-removed extra: old consumers");
    }

    @Test
    void aChangeNamesItsRouteItsPathAndWhomItBreaksWhere() {
        assertThat(diff(Base.class, Extended.class).get(0))
                .hasToString("Extended extra: is added as required. Breaks new consumers (work).");
    }

    @Test
    void anOptionalFieldMayBeAddedAndItsRemovalIsOnlyAWarning() {
        assertThat(changes(Base.class, MaybeExtended.class)).isEmpty();
        assertThat(changes(MaybeExtended.class, Base.class))
                .containsExactly("warning field-removed extra: old consumers");
    }

    @Test
    void aFieldMayNotSwitchBetweenRequiredAndOptional() {
        assertThat(changes(MaybeExtended.class, Extended.class))
                .containsExactly("field-made-required extra: new consumers");
        assertThat(changes(Extended.class, MaybeExtended.class))
                .containsExactly("field-made-optional extra: old consumers");
    }

    @Test
    void changesAreFoundThroughOptionalsListsMapsAndRecords() {
        record Changed(@Size(max = 5) String id, boolean count, String extra) {}
        record Before(Deep<Base> deep) {}
        record After(Deep<Changed> deep) {}

        assertThat(changes(Before.class, After.class))
                .containsExactly(
                        "constraint-tightened deep.outer[][].inner.id: new consumers",
                        "retyped deep.outer[][].inner.count: old consumers, new consumers",
                        "field-added deep.outer[][].inner.extra: new consumers");
        assertThat(changes(After.class, Before.class))
                .contains("field-removed deep.outer[][].inner.extra: old consumers");
    }

    @Test
    void aRetypedFieldBreaksWhoeverCannotReadTheOthersValues() {
        record Before(
                int wider, long narrower, String id, UUID loose, int real, Instant day, List<String> one, Base flat) {}
        record After(
                long wider, int narrower, UUID id, String loose, double real, LocalDate day, String one, String flat) {}

        assertThat(changes(Before.class, After.class))
                .containsExactly(
                        "retyped wider: old consumers",
                        "retyped narrower: new consumers",
                        "retyped id: new consumers",
                        "retyped loose: old consumers",
                        "retyped real: old consumers",
                        "retyped day: old consumers, new consumers",
                        "retyped one: old consumers, new consumers",
                        "retyped flat: old consumers, new consumers");
    }

    @Test
    @SuppressWarnings("ArrayRecordComponent") // bytes have a size too
    void aTighterConstraintBreaksAndALooserOneWarns() {
        record Loose(
                String a,
                @Min(0) int b,
                @Max(9) BigDecimal c,
                List<String> d,
                List<List<Integer>> e,
                String f,
                Instant g,
                String h,
                byte[] i) {}
        record Tight(
                @Size(min = 2) String a,
                @Positive int b,
                @Max(8) BigDecimal c,
                @Size(max = 3) List<String> d,
                List<List<@Min(1) Integer>> e,
                @Pattern(regexp = "x+") String f,
                @Past Instant g,
                @Email String h,
                @Size(max = 4) byte[] i) {}
        List<String> paths = List.of("a", "b", "c", "d", "e[][]", "f", "g", "h", "i");

        assertThat(changes(Loose.class, Tight.class))
                .isEqualTo(paths.stream()
                        .map(path -> "constraint-tightened " + path + ": new consumers")
                        .toList());
        assertThat(changes(Tight.class, Loose.class))
                .isEqualTo(paths.stream()
                        .map(path -> "warning constraint-loosened " + path + ": old consumers")
                        .toList());
    }

    @Test
    void anEnumValueBreaksOldConsumersWhenAddedAndNewOnesWhenRemoved() {
        enum Two {
            A,
            B
        }
        enum Three {
            C,
            B,
            A
        }
        record Before(
                List<Two> values,
                Map<Two, String> keys,
                @Header("x-h") Two header) {}
        record After(
                List<Three> values,
                Map<Three, String> keys,
                @Header("x-h") Three header) {}

        assertThat(changes(Before.class, After.class))
                .containsExactly(
                        "enum-value-added values[]: old consumers",
                        "enum-value-added keys[key]: old consumers",
                        "enum-value-added headers.x-h: old consumers");
        assertThat(changes(After.class, Before.class))
                .hasSize(3)
                .allMatch(change -> change.matches("enum-value-removed .*: new consumers"));
    }

    sealed interface Few {
        record Card(String number) implements Few {}

        record Cash() implements Few {}
    }

    sealed interface More {
        @JsonTypeName("Card")
        record Plastic(String number, @Header("x-bank") String bank, int cvc) implements More {}

        record Cash() implements More {}

        record Voucher() implements More {}
    }

    @Test
    void theCasesOfASealedTypeAreComparedByTheirNamesOnTheWire() {
        assertThat(changes(Few.class, More.class))
                .containsExactly(
                        "field-added (Card).cvc: new consumers",
                        "case-added : old consumers",
                        "field-added (Card).headers.x-bank: new consumers");
        assertThat(changes(More.class, Few.class)).contains("case-removed : new consumers");
    }

    @Test
    void aChangeToARecursiveTypeIsNamedOnce() {
        record Node(String name, List<Node> children) {}
        record Weighted(String name, List<Weighted> children, int weight) {}

        assertThat(changes(Node.class, Weighted.class)).containsExactly("field-added weight: new consumers");
    }

    @Test
    void aFieldThatMovesToAHeaderBreaksBothSides() {
        record Moved(@Header("id") String id, int count) {}

        assertThat(changes(Base.class, Moved.class))
                .containsExactly("field-removed id: old consumers", "field-added headers.id: new consumers");
    }

    @Test
    void anElementThatMayNowBeNullBreaksOldConsumers() {
        record Before(List<String> items) {}
        record After(List<@Nullable String> items) {}

        assertThat(changes(Before.class, After.class)).containsExactly("field-made-optional items[]: old consumers");
    }

    @Test
    void whatChangesOnlyInJavaPasses() {
        enum Colour {
            RED,
            GREEN
        }
        enum Shade {
            GREEN,
            @JsonProperty("RED")
            CRIMSON
        }
        record Twin(int count, String id) {}
        record Before(
                String name,
                @Positive int n,
                Optional<String> note,
                List<Base> items,
                Base first,
                Colour colour,
                Instant at,
                @Header("x-h") String h) {}
        record After(
                @Header("x-h") String renamed,
                OffsetDateTime at,
                Shade colour,
                Twin first,
                Set<Base> items,
                @Nullable String note,
                @Min(1) Integer n,
                @JsonProperty("name") String title) {}

        assertThat(changes(Before.class, After.class)).isEmpty();
        assertThat(changes(After.class, Before.class)).isEmpty();
    }

    @Test
    void noContractDiffersFromItself() {
        for (Contract contract : List.of(ShopContract.CONTRACT, Everything.contract(), AwkwardContract.contract())) {
            assertThat(Diffs.between(contract, contract)).isEmpty();
        }
    }

    @Test
    void anotherUnitForANumericTimeBreaksBothSides() {
        record Seconds(
                @JsonFormat(shape = JsonFormat.Shape.NUMBER) Instant at) {}
        record Millis(
                @JsonFormat(shape = JsonFormat.Shape.NUMBER_INT)
                Instant at) {}

        assertThat(diff(Seconds.class, Millis.class))
                .filteredOn(change -> change.description().equals("changed from seconds to milliseconds"))
                .extracting(Diffs::brief)
                .containsExactly("retyped Millis at: old consumers, new consumers");
    }

    private static List<String> changes(Class<?> before, Class<?> after) {
        return diff(before, after).stream()
                .map(change -> Diffs.brief(change).replaceFirst(" " + after.getSimpleName() + " ?", " "))
                .toList();
    }

    private static List<Change> diff(Class<?> before, Class<?> after) {
        return Diffs.between(contract(before), contract(after));
    }

    private static Contract contract(Class<?> type) {
        return Contract.of(Event.of(ShopContract.ORDERS, "key", type)
                .consumedBy(Queue.quorum("work").deadLetterQueue()));
    }
}
