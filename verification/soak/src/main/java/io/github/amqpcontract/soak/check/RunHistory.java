package io.github.amqpcontract.soak.check;

import io.github.amqpcontract.soak.check.JobHistory.Answer;
import io.github.amqpcontract.soak.check.JobHistory.Handling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The {@code *.journal} files of a run, read together. N is a job's number, and a time is {@link System#nanoTime()},
 * which the processes of one machine share.
 *
 * <pre>
 * queue NAME REPEATS READER...  one fault explains so many repeats here; each reader must get every job
 * fault START END               a fault that explains repeats, until traffic flowed again
 * sent N QUEUE KEY TIME         a publish or call is about to be made; one key's jobs must run in the order of N
 * may-die N KIND                the job is meant to be dead-lettered, or allowed to be, for this reason
 * ok N MILLIS                   it returned Ok or the right reply, after this long
 * ambiguous N MILLIS            it failed, and may have been delivered
 * unsent N MILLIS               it failed, and was certainly not delivered
 * wrong-reply N MILLIS          the call's answer was not the one that its request asked for
 * began N                       a handler was called
 * early N                       a delayed job reached its handler before it was due
 * handled N READER TIME         a handler did the job's work
 * dead N KIND                   the job is in a dead-letter queue
 * </pre>
 *
 * A dash stands for no key, for a dead letter with no reason, and for the one reader that a queue's consumers make up
 * together.
 */
final class RunHistory {
    record QueueRules(int repeatsPerFault, List<String> readers) {}

    record FaultPeriod(long start, long end) {}

    private final Map<String, QueueRules> queues = new TreeMap<>();
    private final List<FaultPeriod> faults = new ArrayList<>();
    private final Map<Integer, JobHistory> jobs = new TreeMap<>();

    RunHistory(Path folder) throws IOException {
        try (var journals = Files.newDirectoryStream(folder, "*.journal")) {
            for (Path journal : journals) {
                String text = Files.readString(journal);
                // A kill can cut the last line short, and "began 12" is not "began 123".
                text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(line -> read(line.split(" ", -1)));
            }
        }
        faults.sort(Comparator.comparingLong(FaultPeriod::start));
    }

    /** In the order of their numbers. */
    Collection<JobHistory> jobs() {
        return jobs.values();
    }

    /** Earliest first. */
    List<FaultPeriod> faults() {
        return faults;
    }

    QueueRules rules(String queue) {
        QueueRules rules = queues.get(queue);
        if (rules == null) {
            throw new IllegalArgumentException("No journal describes the queue " + queue + ".");
        }
        return rules;
    }

    /** Those who must each get the job. */
    List<String> readers(JobHistory job) {
        return job.wasSent() ? rules(job.queue).readers() : List.of();
    }

    private void read(String[] words) {
        switch (words[0]) {
            case "queue" ->
                queues.put(
                        words[1],
                        new QueueRules(
                                Integer.parseInt(words[2]), List.of(words).subList(3, words.length)));
            case "fault" -> faults.add(new FaultPeriod(Long.parseLong(words[1]), Long.parseLong(words[2])));
            default -> read(jobs.computeIfAbsent(Integer.parseInt(words[1]), JobHistory::new), words);
        }
    }

    private static void read(JobHistory job, String[] words) {
        switch (words[0]) {
            case "sent" -> {
                job.queue = words[2].intern();
                job.key = words[3].intern();
                job.sentAt = Long.parseLong(words[4]);
            }
            case "may-die" -> job.allowedDeath = words[2];
            case "ok" -> answer(job, Answer.OK, words[2]);
            case "ambiguous" -> answer(job, Answer.AMBIGUOUS, words[2]);
            case "unsent" -> answer(job, Answer.UNSENT, words[2]);
            case "wrong-reply" -> answer(job, Answer.WRONG_REPLY, words[2]);
            case "early" -> job.early = true;
            case "began" -> job.handlerStarts++;
            case "handled" -> job.handlings.add(new Handling(words[2].intern(), Long.parseLong(words[3])));
            case "dead" -> job.deadLetterKinds.add(words[2]);
            default -> throw new IllegalArgumentException("Not a journal line: " + String.join(" ", words));
        }
    }

    private static void answer(JobHistory job, Answer answer, String millis) {
        job.answer = answer;
        job.callMillis = Long.parseLong(millis);
    }
}
