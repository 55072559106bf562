package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogAllowanceTest {
    @Test
    void aFloodGivesAFewLinesAndOneSummaryInEachPeriod() {
        List<Long> summaries = new ArrayList<>();
        LogAllowance allowance = new LogAllowance(3, Duration.ofDays(1), summaries::add);

        assertThat(IntStream.range(0, 1000).filter(unused -> allowance.take())).containsExactly(0, 1, 2);
        allowance.endPeriod();
        assertThat(allowance.take()).isTrue();
        allowance.endPeriod();

        assertThat(summaries).containsExactly(997L);
    }
}
