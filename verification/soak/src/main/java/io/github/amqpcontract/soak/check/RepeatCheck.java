package io.github.amqpcontract.soak.check;

import io.github.amqpcontract.soak.check.RunHistory.FaultPeriod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Charges each repeat to a fault. The fault must have been at work between the job's publish and the repeat, and it
 * explains only so many repeats on each queue.
 */
final class RepeatCheck {
    private record Repeat(JobHistory job, long time) {}

    private final RunHistory run;
    private final List<Repeat> repeats = new ArrayList<>();

    RepeatCheck(RunHistory run) {
        this.run = run;
        for (JobHistory job : run.jobs()) {
            for (String reader : run.readers(job)) {
                long[] finishes = job.finishes(reader);
                for (int i = 1; i < finishes.length; i++) {
                    repeats.add(new Repeat(job, finishes[i]));
                }
            }
        }
        // Giving the earliest repeat the earliest fault that fits explains as many as any other way would.
        repeats.sort(Comparator.comparingLong(Repeat::time));
    }

    int repeats() {
        return repeats.size();
    }

    /** The jobs with a repeat that no fault explains. */
    List<JobHistory> unexplained() {
        Map<String, int[]> charged = new HashMap<>();
        List<JobHistory> unexplained = new ArrayList<>();
        for (Repeat repeat : repeats) {
            int[] perFault = charged.computeIfAbsent(
                    repeat.job().queue, queue -> new int[run.faults().size()]);
            if (!charge(repeat, perFault)) {
                unexplained.add(repeat.job());
            }
        }
        return unexplained.stream().distinct().toList();
    }

    private boolean charge(Repeat repeat, int[] perFault) {
        int allowed = run.rules(repeat.job().queue).repeatsPerFault();
        for (int i = 0; i < perFault.length; i++) {
            FaultPeriod fault = run.faults().get(i);
            if (perFault[i] < allowed && fault.end() >= repeat.job().sentAt && fault.start() <= repeat.time()) {
                perFault[i]++;
                return true;
            }
        }
        return false;
    }
}
