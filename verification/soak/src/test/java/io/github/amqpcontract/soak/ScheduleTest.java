package io.github.amqpcontract.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.soak.rig.Disruption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final Disruption COMMON = new Disruption("common", 9, random -> {});
    private static final Disruption RARE = new Disruption("rare", 1, random -> {});

    @Test
    void theSeedAloneFixesTheSteps() {
        assertThat(steps(7)).isEqualTo(steps(7)).isNotEqualTo(steps(8));
    }

    @Test
    void everyRoundHoldsTheRarestFault() {
        List<Schedule.Step> steps = steps(7);
        for (int start = 0; start < steps.size(); start += 10) {
            assertThat(steps.subList(start, start + 10))
                    .extracting(Schedule.Step::disruption)
                    .containsOnlyOnce(RARE);
        }
    }

    private static List<Schedule.Step> steps(long seed) {
        return Stream.generate(new Schedule(List.of(COMMON, RARE), seed)::next)
                .limit(100)
                .toList();
    }
}
