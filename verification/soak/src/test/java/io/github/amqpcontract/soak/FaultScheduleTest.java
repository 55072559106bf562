package io.github.amqpcontract.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.soak.environment.FaultKind;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FaultScheduleTest {
    private static final FaultKind COMMON = FaultKind.abrupt("common", 9, random -> {});
    private static final FaultKind RARE = FaultKind.abrupt("rare", 1, random -> {});

    @Test
    void theSeedAloneFixesTheSteps() {
        assertThat(steps(7)).isEqualTo(steps(7)).isNotEqualTo(steps(8));
    }

    @Test
    void everyRoundHoldsTheRarestFault() {
        List<FaultSchedule.Step> steps = steps(7);
        for (int start = 0; start < steps.size(); start += 10) {
            assertThat(steps.subList(start, start + 10))
                    .extracting(FaultSchedule.Step::kind)
                    .containsOnlyOnce(RARE);
        }
    }

    private static List<FaultSchedule.Step> steps(long seed) {
        return Stream.generate(new FaultSchedule(List.of(COMMON, RARE), seed)::next)
                .limit(100)
                .toList();
    }
}
