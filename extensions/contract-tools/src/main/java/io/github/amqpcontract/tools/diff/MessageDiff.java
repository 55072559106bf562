package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.tools.diff.Obstacle.Direction;
import io.github.amqpcontract.tools.document.ExportedMessage;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Compares two releases of one message. While both are deployed, new readers get old messages and old readers get new ones. */
final class MessageDiff {

    /** The message's name in findings, and who reads it where. */
    record Subject(String name, String readers, List<String> queues) {}

    private MessageDiff() {}

    static List<Finding> between(ExportedMessage old, ExportedMessage current, Subject subject) {
        ReadCheck newReader = new ReadCheck(old, current, Direction.OLD_TO_NEW);
        List<Verdict> ofNew = newReader.verdicts();
        List<Verdict> ofOld = new ReadCheck(current, old, Direction.NEW_TO_OLD).verdicts();
        boolean newReadsAll = ofNew.stream().noneMatch(Verdict::breaking);
        List<String> paths = List.copyOf(newReader.paths());
        return Stream.concat(ofNew.stream(), ofOld.stream())
                .distinct()
                .sorted(Comparator.comparing(verdict -> paths.indexOf(verdict.path())))
                .map(verdict -> {
                    List<String> affected = Stream.of("old ", "new ")
                            .filter(side -> (side.equals("old ") ? ofOld : ofNew).contains(verdict))
                            .map(side -> side + subject.readers)
                            .toList();
                    Finding finding = finding(verdict, subject, affected);
                    return newReadsAll && (verdict.breaking() || verdict.kind().equals(Verdict.READERS_FIRST))
                            ? finding.advising(
                                    "Deploy the " + subject.readers + " first, since the new ones read both forms.")
                            : finding;
                })
                .toList();
    }

    /** For a release that no longer runs, but whose messages are kept. */
    static List<Finding> ofStored(ExportedMessage old, ExportedMessage current, Subject subject) {
        return new ReadCheck(old, current, Direction.OLD_TO_NEW)
                .verdicts().stream()
                        .map(verdict -> finding(verdict, subject, List.of("new " + subject.readers)))
                        .toList();
    }

    private static Finding finding(Verdict verdict, Subject subject, List<String> affected) {
        return new Finding(
                verdict.breaking(),
                verdict.kind(),
                verdict.where(subject.name),
                verdict.description(),
                affected,
                subject.queues);
    }
}
