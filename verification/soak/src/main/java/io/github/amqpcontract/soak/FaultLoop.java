package io.github.amqpcontract.soak;

import static java.util.stream.Collectors.joining;

import io.github.amqpcontract.soak.child.JournalWriter;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Strikes an environment with a schedule's faults, and times each recovery. */
final class FaultLoop {
    private static final Duration START_PATIENCE = Duration.ofMinutes(2);
    private static final Duration RECOVERY_PATIENCE = Duration.ofSeconds(60);
    private static final Duration SAMPLE_PERIOD = Duration.ofSeconds(15);

    private final SoakEnvironment environment;
    private final Map<String, Integer> faults = new TreeMap<>();
    private final Map<String, Long> slowestRecoveries = new TreeMap<>();
    private Duration elapsed = Duration.ZERO;
    private Duration nextSample = Duration.ZERO;

    FaultLoop(SoakEnvironment environment) {
        this.environment = environment;
    }

    /** Goes on until both the time and the number of faults are reached. */
    void run(FaultSchedule schedule, Duration length, int leastFaults) throws Exception {
        environment.awaitTraffic(START_PATIENCE);
        long start = System.nanoTime();
        List<Long> unrecoveredSince = new ArrayList<>();
        try (var journal = new JournalWriter(environment.folder().resolve("faults.journal"))) {
            boolean last = false;
            while (!last) {
                FaultSchedule.Step step = schedule.next();
                String name = step.kind().name();
                Thread.sleep(step.pauseMillis());
                if (step.kind().explainsRepeats()) {
                    unrecoveredSince.add(System.nanoTime());
                }
                step.kind().action().run(new Random(step.seed()));
                faults.merge(name, 1, Integer::sum);

                elapsed = Duration.ofNanos(System.nanoTime() - start);
                last = elapsed.compareTo(length) >= 0 && faults() >= leastFaults;
                String recovery = "overlaps the next";
                if (step.awaitsRecovery() || last) {
                    long millis = environment.awaitTraffic(RECOVERY_PATIENCE);
                    slowestRecoveries.merge(name, millis, Math::max);
                    recovery = "flowing in " + millis + " ms";
                    unrecoveredSince.forEach(since -> journal.write("fault " + since + " " + System.nanoTime()));
                    unrecoveredSince.clear();
                    sampleResourcesIfDue();
                }
                log(name, recovery, length);
            }
        }
    }

    /** From the first traffic to the end of the last fault. */
    Duration elapsed() {
        return elapsed;
    }

    int faults() {
        return faults.values().stream().mapToInt(Integer::intValue).sum();
    }

    long slowestRecoveryMillis() {
        return slowestRecoveries.values().stream()
                .mapToLong(Long::longValue)
                .max()
                .orElse(0);
    }

    List<String> notes() {
        return List.of("faults: " + faults, "slowest recovery, ms: " + slowestRecoveries);
    }

    /** Called only while traffic flows, so that the collector's pause cannot make a timeout late. */
    private void sampleResourcesIfDue() throws IOException {
        if (elapsed.compareTo(nextSample) >= 0) {
            nextSample = elapsed.plus(SAMPLE_PERIOD);
            for (ChildProcess child : environment.children()) {
                child.sampleResources();
            }
        }
    }

    private void log(String fault, String recovery, Duration length) {
        System.err.printf(
                "%tT %4d/%d s  %3d %-15s %-20s %s%n",
                LocalTime.now(ZoneId.systemDefault()),
                elapsed.toSeconds(),
                length.toSeconds(),
                faults(),
                fault,
                recovery,
                environment.children().stream()
                        .map(child -> child.name() + "=" + child.done())
                        .collect(joining(" ")));
    }
}
