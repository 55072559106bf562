package io.github.amqpcontract.dlq;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.dlq.letter.LetterGroups;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts letters by group, in memory that does not grow with their number. For one thread. */
final class LetterCounts {
    private final LetterGroups kinds = new LetterGroups(1_000);
    private final Map<LetterGroups.Group, Report.Group> groups = new LinkedHashMap<>();
    private long count;

    void add(DeadLetter letter, String reason) {
        LetterGroups.Group group = kinds.groupOf(letter.queue().orElse(null), letter.kind(), reason);
        groups.merge(group, new Report.Group(group, 1, letter.time().orElse(null)), Report.Group::plus);
        count++;
    }

    long count() {
        return count;
    }

    List<Report.Group> groups() {
        return groups.values().stream()
                .sorted(Comparator.comparingLong(Report.Group::count).reversed())
                .toList();
    }
}
