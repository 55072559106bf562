package io.github.amqpcontract.soak.workflows;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Trip 0 is one whose payer answers at once. */
class TripAuditTest {
    @Test
    void aPaidTripMayBeDoneOrRefunded() {
        assertThat(violations("Done", "print")).isEmpty();
        assertThat(violations("Refunded", "release", "refund")).isEmpty();
    }

    @Test
    void findsATripThatEndedTwiceOrWronglyOrHadAnEffectTwiceOrNever() {
        assertThat(List.of(
                        violations("Done", "print", "release"),
                        violations("Expired", "release"),
                        violations("Done", "print", "print"),
                        violations("Done")))
                .allSatisfy(
                        found -> assertThat(found).singleElement().asString().contains("1 trips ended in the wrong"));
    }

    @Test
    void findsATripThatNeverEndedAndADeadLetter() {
        assertThat(new TripAudit(1, Map.of(), Map.of(), 2).outcome().violations())
                .containsExactly("1 trips never ended, such as [0 after []]", "2 messages were dead-lettered");
    }

    private static List<String> violations(String end, String... last) {
        List<String> effects = Stream.concat(Stream.of("vote 2", "vote 4", "pay"), Stream.of(last))
                .toList();
        return new TripAudit(1, Map.of(0L, end), Map.of(0L, effects), 0)
                .outcome()
                .violations();
    }
}
