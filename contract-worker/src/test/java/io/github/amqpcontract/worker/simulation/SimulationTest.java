package io.github.amqpcontract.worker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Runs the engine under seeded schedules. {@code ./run simulate} sets the two properties. */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
    private static final long SCHEDULES = Long.getLong("simulation.schedules", 5_000);

    @Test
    void everyScheduleKeepsThePromises() {
        long began = System.nanoTime();
        LongStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES).forEach(SimulationTest::run);
        System.out.println("Simulated " + SCHEDULES + " schedules from seed " + FIRST_SEED + " in "
                + Duration.ofNanos(System.nanoTime() - began).toSeconds() + " s");
    }

    private static void run(long seed) {
        Scenario scenario = Scenario.of(seed);
        int[] schedule = Simulation.schedule(scenario);
        Throwable failure = Shrinker.failure(scenario, schedule, null);
        if (failure != null) {
            throw new AssertionError(Shrinker.report(scenario, schedule, failure), failure);
        }
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        Scenario scenario = Scenario.of(7);
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();

        new Simulation(scenario, first).run(Simulation.schedule(scenario));
        new Simulation(scenario, second).run(Simulation.schedule(scenario));

        assertThat(first).hasSizeGreaterThan(50).isEqualTo(second);
    }

    @Test
    void aFailingScheduleShrinksToWhatItNeeds() {
        int[] shrunk = Shrinker.shrink(
                IntStream.range(0, 100).toArray(),
                schedule -> Arrays.stream(schedule)
                                .filter(choice -> choice == 13 || choice == 77)
                                .count()
                        == 2);

        assertThat(shrunk).containsExactly(13, 77);
    }
}
