package io.github.amqpcontract.bench.measure;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs rival trials in turn, so that whatever else the machine does falls on all alike. */
public final class AlternatingRounds {
    /** One round of one rival, with its preparation and its check. */
    @FunctionalInterface
    public interface Trial<R> {
        R run(int messages) throws Exception;
    }

    /** The messages in a measured round, and in each unmeasured round before those. */
    public record Size(int messages, int warmUp) {}

    private static final int MOST_WARM_UPS = 12;

    private AlternatingRounds() {}

    /** The results of each trial that the settings ask for. Another one goes first in each round. */
    public static <R> Map<String, List<R>> interleave(
            BenchEnvironment bench, String row, Size size, Map<String, Trial<R>> trials) throws Exception {
        BenchSettings settings = bench.settings();
        List<Map.Entry<String, Trial<R>>> order = new ArrayList<>(trials.entrySet());
        order.removeIf(trial -> !settings.wantsRow(row) || !settings.wantsPeer(trial.getKey()));
        warmUp(
                order.stream().map(Map.Entry::getValue).toList(),
                settings.scaled(size.warmUp()),
                Math.min(MOST_WARM_UPS, 4 * settings.rounds()));
        Map<String, List<R>> results = new LinkedHashMap<>();
        for (int round = 1; round <= settings.rounds() && !order.isEmpty(); round++) {
            System.err.println(row + ": round " + round + " of " + settings.rounds());
            for (var trial : order) {
                R result = trial.getValue().run(settings.scaled(size.messages()));
                results.computeIfAbsent(trial.getKey(), name -> new ArrayList<>())
                        .add(result);
            }
            Collections.rotate(order, 1);
        }
        return results;
    }

    /**
     * On two cores a busy compiler takes much of a round, so this goes on until it is nearly idle. The rivals take turns
     * here too, since code that they share is compiled again when another one reaches it.
     */
    private static void warmUp(List<? extends Trial<?>> trials, int messages, int mostRounds) throws Exception {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int round = 0; round < mostRounds; round++) {
            long compiled = compiler.getTotalCompilationTime();
            long start = System.nanoTime();
            for (Trial<?> trial : trials) {
                trial.run(messages);
            }
            long millis = (System.nanoTime() - start) / 1_000_000;
            if (compiler.getTotalCompilationTime() - compiled < Math.max(millis / 20, 100)) {
                return;
            }
        }
    }
}
