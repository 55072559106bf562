package io.github.amqpcontract.soak.check;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** What the journals say of one job. {@link RunHistory} fills it in. */
final class JobHistory {
    /** Stands for no queue, key, reader or reason. */
    static final String NONE = "-";

    /** The time of a dead letter, which is only seen once the run is over. */
    private static final long END_OF_RUN = Long.MAX_VALUE;

    enum Answer {
        MISSING,
        OK,
        AMBIGUOUS,
        UNSENT,
        WRONG_REPLY
    }

    record Handling(String reader, long time) {}

    final int number;
    final List<Handling> handlings = new ArrayList<>(1);
    final List<String> deadLetterKinds = new ArrayList<>(0);
    String queue = NONE;
    String key = NONE;
    String allowedDeath = NONE;
    long sentAt;
    Answer answer = Answer.MISSING;
    long callMillis;
    int handlerStarts;
    boolean early;

    JobHistory(int number) {
        this.number = number;
    }

    boolean wasSent() {
        return !queue.equals(NONE);
    }

    boolean wasConfirmed() {
        return answer == Answer.OK;
    }

    boolean arrived() {
        return handlerStarts > 0 || !handlings.isEmpty() || !deadLetterKinds.isEmpty();
    }

    /** When this reader did the job's work. */
    LongStream handledBy(String reader) {
        return handlings.stream()
                .filter(handling -> handling.reader().equals(reader))
                .mapToLong(Handling::time);
    }

    /** When this reader did the job's work or it was dead-lettered with a reason, earliest first. */
    long[] finishes(String reader) {
        LongStream deaths =
                deadLetterKinds.stream().filter(kind -> !kind.equals(NONE)).mapToLong(kind -> END_OF_RUN);
        return LongStream.concat(handledBy(reader), deaths).sorted().toArray();
    }
}
