package io.github.amqpcontract.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TaskScheduleTest {
    private final TaskSchedule schedule = new TaskSchedule(Duration.ofDays(1));

    @Test
    void ofManyThreadsOneGetsTheTurn() {
        assertThat(IntStream.range(0, 1_000).parallel().filter(any -> schedule.take()))
                .hasSize(1);
    }

    @Test
    void unfinishedWorkIsDueAgainAtOnce() {
        assertThat(schedule.take()).isTrue();

        schedule.unfinished();

        assertThat(schedule.take()).isTrue();
        assertThat(schedule.take()).isFalse();
    }
}
