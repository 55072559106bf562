package io.github.amqpcontract.dlq;

import io.github.amqpcontract.DeadLetter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts letters by group, in memory that does not grow with their number. For one thread. */
final class LetterCounts {
    record Key(@Nullable String queue, String kind, String reason) {}

    private static final int MAX_GROUPS = 1_000;
    private static final int MAX_TEXT = 500;
    private static final Key OTHERS = new Key(null, "unknown", "(other reasons)");

    private final Map<Key, Report.Group> groups = new LinkedHashMap<>();
    private long count;

    void add(DeadLetter letter, String reason) {
        Key own = new Key(letter.queue().map(LetterCounts::cut).orElse(null), cut(letter.kind()), cut(reason));
        Key key = groups.size() < MAX_GROUPS || groups.containsKey(own) ? own : OTHERS;
        groups.merge(key, new Report.Group(key, 1, letter.time().orElse(null)), Report.Group::plus);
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

    private static String cut(String text) {
        return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT);
    }
}
