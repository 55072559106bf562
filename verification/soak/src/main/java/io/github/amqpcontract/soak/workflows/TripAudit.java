package io.github.amqpcontract.soak.workflows;

import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.workflows.TripContract.Payer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What the tables hold after a run. Faults decide whether an answer or its timeout comes first, so a trip may have two right
 * ends, but each end has exactly one set of effects.
 *
 * @param ends the state of each trip that has ended
 * @param effects the tasks that were done for each trip
 */
record TripAudit(long trips, Map<Long, String> ends, Map<Long, List<String>> effects, long deadLetters) {
    private static final int EXAMPLES = 5;

    SoakOutcome outcome() {
        List<String> unended = new ArrayList<>();
        List<String> wrong = new ArrayList<>();
        long repeated = 0;
        for (long trip = 0; trip < trips; trip++) {
            String end = ends.get(trip);
            List<String> done =
                    effects.getOrDefault(trip, List.of()).stream().sorted().toList();
            repeated += done.size() - Set.copyOf(done).size();
            if (end == null) {
                unended.add(trip + " after " + done);
            } else if (!rightEnds(Payer.of(trip)).contains(end) || !done.equals(effectsOf(end))) {
                wrong.add(trip + " (" + Payer.of(trip) + ") in " + end + " after " + done);
            }
        }
        List<String> violations = new ArrayList<>();
        report(violations, unended, "never ended");
        report(violations, wrong, "ended in the wrong state, or with the wrong effects");
        if (deadLetters > 0) {
            violations.add(deadLetters + " messages were dead-lettered");
        }
        Map<String, Long> byEnd =
                ends.values().stream().collect(Collectors.groupingBy(end -> end, TreeMap::new, Collectors.counting()));
        return new SoakOutcome(trips, 0, unended.size(), repeated, deadLetters, List.of("ends: " + byEnd), violations);
    }

    private static Set<String> rightEnds(Payer payer) {
        return switch (payer) {
            case PROMPT, AT_THE_TIMEOUT -> Set.of("Done", "Refunded");
            case DECLINES -> Set.of("Declined");
            case SILENT -> Set.of("Expired");
        };
    }

    /** In alphabetical order. */
    private static List<String> effectsOf(String end) {
        return switch (end) {
            case "Done" -> List.of("pay", "print", "vote 2", "vote 4");
            case "Refunded" -> List.of("pay", "refund", "release", "vote 2", "vote 4");
            default -> List.of("pay", "release", "vote 2", "vote 4");
        };
    }

    private static void report(List<String> violations, List<String> trips, String what) {
        if (!trips.isEmpty()) {
            violations.add(trips.size() + " trips " + what + ", such as "
                    + trips.subList(0, Math.min(EXAMPLES, trips.size())));
        }
    }
}
