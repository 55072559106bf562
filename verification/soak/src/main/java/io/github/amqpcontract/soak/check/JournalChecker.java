package io.github.amqpcontract.soak.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads the {@code *.journal} files of a run. A line is an event, a job's number and perhaps a detail:
 *
 * <pre>
 * sent N             a publish is about to be called
 * ok N MILLIS        it returned Ok, after this long
 * ambiguous N MILLIS it failed, and may have been delivered
 * unsent N MILLIS    it failed, and was certainly not delivered
 * handled N          a handler did the job's work
 * dead N KIND        the job is in a dead-letter queue; KIND is "-" if it has no reason
 * </pre>
 */
public final class JournalChecker {
    private final long allowedMillis;
    private final BitSet sent = new BitSet();
    private final BitSet answered = new BitSet();
    private final BitSet confirmed = new BitSet();
    private final BitSet unsent = new BitSet();
    private final BitSet late = new BitSet();
    private final BitSet finished = new BitSet();
    private final BitSet withoutReason = new BitSet();
    private final Map<String, Integer> deadLetters = new TreeMap<>();
    private long ambiguous;
    private long repeated;
    private long slowestCall;

    private JournalChecker(Duration allowed) {
        allowedMillis = allowed.toMillis();
    }

    /** Checks the journals in a folder. A call that took longer than {@code allowed} is overdue. */
    public static SoakOutcome check(Path folder, Duration allowed) throws IOException {
        var checker = new JournalChecker(allowed);
        try (var journals = Files.newDirectoryStream(folder, "*.journal")) {
            for (Path journal : journals) {
                String text = Files.readString(journal);
                // A kill can cut the last line short, and "handled 12" is not "handled 123".
                text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(checker::read);
            }
        }
        return checker.tally();
    }

    private void read(String line) {
        String[] words = line.split(" ", -1);
        int job = Integer.parseInt(words[1]);
        switch (words[0]) {
            case "sent" -> sent.set(job);
            case "ok" -> {
                confirmed.set(job);
                answer(job, words[2]);
            }
            case "ambiguous" -> {
                ambiguous++;
                answer(job, words[2]);
            }
            case "unsent" -> {
                unsent.set(job);
                answer(job, words[2]);
            }
            case "handled" -> finish(job);
            case "dead" -> {
                deadLetters.merge(words[2], 1, Integer::sum);
                if (words[2].equals("-")) {
                    withoutReason.set(job);
                } else {
                    finish(job);
                }
            }
            default -> throw new IllegalArgumentException("Not a journal line: " + line);
        }
    }

    private void answer(int job, String took) {
        long millis = Long.parseLong(took);
        answered.set(job);
        late.set(job, millis > allowedMillis);
        slowestCall = Math.max(slowestCall, millis);
    }

    private void finish(int job) {
        if (finished.get(job)) {
            repeated++;
        }
        finished.set(job);
    }

    private SoakOutcome tally() {
        BitSet lost = minus(confirmed, finished);
        List<String> violations = new ArrayList<>();
        report(violations, lost, "were confirmed and then lost");
        report(violations, withoutReason, "were dead-lettered with no reason");
        report(violations, late, "had a call that took over " + allowedMillis + " ms");
        report(violations, minus(sent, answered), "had a call that never returned");
        report(
                violations,
                minus(unsent, minus(unsent, finished)),
                "arrived, though reported as certainly not delivered");
        report(violations, minus(finished, sent), "arrived, though never published");
        if (confirmed.isEmpty()) {
            violations.add("No publish was confirmed, so the run shows nothing.");
        }
        List<String> notes = List.of(
                "publishes: %d, of which %d certainly not delivered; the slowest call took %d ms"
                        .formatted(sent.cardinality(), unsent.cardinality(), slowestCall),
                "dead letters: " + deadLetters);
        return new SoakOutcome(confirmed.cardinality(), ambiguous, lost.cardinality(), repeated, notes, violations);
    }

    private static BitSet minus(BitSet these, BitSet those) {
        BitSet rest = (BitSet) these.clone();
        rest.andNot(those);
        return rest;
    }

    private static void report(List<String> violations, BitSet jobs, String what) {
        if (!jobs.isEmpty()) {
            violations.add("%d jobs %s, among them %s"
                    .formatted(
                            jobs.cardinality(),
                            what,
                            jobs.stream().limit(5).boxed().toList()));
        }
    }
}
