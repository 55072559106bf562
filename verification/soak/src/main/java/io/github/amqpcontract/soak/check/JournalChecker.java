package io.github.amqpcontract.soak.check;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.github.amqpcontract.soak.check.JobHistory.Answer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Holds the journals of a run, which {@link RunHistory} describes, against the library's promises. */
public final class JournalChecker {
    private final RunHistory run;
    private final long allowedMillis;
    private final List<String> violations = new ArrayList<>();

    private JournalChecker(RunHistory run, Duration allowed) {
        this.run = run;
        allowedMillis = allowed.toMillis();
    }

    /** Checks the journals in a folder. A call that took longer than {@code allowed} is overdue. */
    public static SoakOutcome check(Path folder, Duration allowed) throws IOException {
        return new JournalChecker(new RunHistory(folder), allowed).outcome();
    }

    private SoakOutcome outcome() {
        var repeats = new RepeatCheck(run);
        int lost = report(jobs(this::isLost), "were confirmed and then lost");
        int healthyDead = report(jobs(this::diedHealthy), "were dead-lettered, though healthy");
        report(jobs(job -> job.deadLetterKinds.contains(JobHistory.NONE)), "were dead-lettered with no reason");
        report(repeats.unexplained(), "were repeated more often than the faults explain");
        report(jobs(job -> job.early), "were handled before they were due");
        report(OrderCheck.overtakers(run), "were handled before an earlier job of their key");
        report(jobs(job -> job.answer == Answer.WRONG_REPLY), "had a call that got the wrong reply");
        report(jobs(job -> job.callMillis > allowedMillis), "had a call that took over " + allowedMillis + " ms");
        report(jobs(job -> job.wasSent() && job.answer == Answer.MISSING), "had a call that never returned");
        report(
                jobs(job -> job.answer == Answer.UNSENT && job.arrived()),
                "arrived, though reported as certainly not delivered");
        report(jobs(job -> !job.wasSent() && job.arrived()), "arrived, though never published");

        List<JobHistory> confirmed = jobs(JobHistory::wasConfirmed);
        if (confirmed.isEmpty()) {
            violations.add("No publish was confirmed, so the run shows nothing.");
        }
        int ambiguous = jobs(job -> job.answer == Answer.AMBIGUOUS).size();
        return new SoakOutcome(
                confirmed.size(), ambiguous, lost, repeats.repeats(), healthyDead, notes(confirmed), violations);
    }

    private boolean isLost(JobHistory job) {
        return job.wasConfirmed() && run.readers(job).stream().anyMatch(reader -> job.finishes(reader).length == 0);
    }

    private boolean diedHealthy(JobHistory job) {
        return job.deadLetterKinds.stream().anyMatch(kind -> !kind.equals(job.allowedDeath));
    }

    private List<String> notes(List<JobHistory> confirmed) {
        return List.of(
                "publishes: %d, of which %d certainly not delivered; the slowest call took %d ms"
                        .formatted(
                                jobs(JobHistory::wasSent).size(),
                                jobs(job -> job.answer == Answer.UNSENT).size(),
                                run.jobs().stream()
                                        .mapToLong(job -> job.callMillis)
                                        .max()
                                        .orElse(0)),
                "confirmed: " + counts(confirmed.stream().map(job -> job.queue)),
                "dead letters: " + counts(run.jobs().stream().flatMap(job -> job.deadLetterKinds.stream())));
    }

    private List<JobHistory> jobs(Predicate<JobHistory> condition) {
        return run.jobs().stream().filter(condition).toList();
    }

    private int report(List<JobHistory> jobs, String what) {
        if (!jobs.isEmpty()) {
            violations.add("%d jobs %s, on the queues %s, among them %s"
                    .formatted(
                            jobs.size(),
                            what,
                            counts(jobs.stream().map(job -> job.queue)),
                            jobs.stream().limit(5).map(job -> job.number).toList()));
        }
        return jobs.size();
    }

    private static Map<String, Long> counts(Stream<String> names) {
        return names.collect(groupingBy(name -> name, TreeMap::new, counting()));
    }
}
