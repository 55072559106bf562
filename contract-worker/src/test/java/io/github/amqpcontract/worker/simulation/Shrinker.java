package io.github.amqpcontract.worker.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Cuts a failing schedule down for as long as it breaks the same rule, and tells its story. */
final class Shrinker {
    private Shrinker() {}

    /** Null if the schedule passes. A crash of the engine counts as a broken rule too. */
    static Throwable failure(Scenario scenario, int[] schedule, List<String> trace) {
        try {
            new Simulation(scenario, trace).run(schedule);
            return null;
        } catch (Violation | RuntimeException failure) {
            return failure;
        }
    }

    static String report(Scenario scenario, int[] schedule, Throwable failure) {
        int[] shrunk = shrink(schedule, shorter -> rule(failure).equals(rule(failure(scenario, shorter, null))));
        List<String> trace = new ArrayList<>();
        Throwable last = failure(scenario, shrunk, trace);
        return "Seed " + scenario.seed() + ": " + last + "\nReplay it with ./run simulate --seed " + scenario.seed()
                + "\n"
                + scenario + "\nThe schedule shrank from " + schedule.length + " choices to " + shrunk.length + ":\n"
                + String.join("\n", trace.subList(0, Math.min(trace.size(), 2_000)));
    }

    static int[] shrink(int[] schedule, Predicate<int[]> stillFails) {
        int[] best = schedule;
        for (int chunk = Math.max(1, best.length); chunk >= 1; chunk /= 2) {
            for (int end = best.length; end >= chunk; end -= chunk) {
                int[] shorter = IntStream.concat(
                                Arrays.stream(best, 0, end - chunk), Arrays.stream(best, end, best.length))
                        .toArray();
                best = stillFails.test(shorter) ? shorter : best;
            }
        }
        return best;
    }

    private static String rule(Throwable failure) {
        return failure instanceof Violation violation
                ? violation.rule
                : failure == null ? "" : failure.getClass().getName();
    }
}
