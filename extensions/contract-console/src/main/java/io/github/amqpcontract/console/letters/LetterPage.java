package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.dlq.letter.LetterGroups;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of letters, the newest first. The groups are counted without the filter's queue and group, and the bars without its time,
 * so that each still offers its other choices.
 */
public record LetterPage(
        int total, long offset, int size, List<QueueRow> queues, List<TimeBar> bars, List<LetterRow> rows) {
    /** Its count is that of all its letters, also those whose groups are too small to be listed. */
    record QueueRow(String queue, long count, List<GroupRow> groups, long inOtherGroups) {}

    record GroupRow(String id, String kind, String reason, long count) {}

    record TimeBar(long from, long to, int count) {}

    record LetterRow(
            int id,
            @Nullable String messageId,
            String queue,
            String kind,
            String reason,
            String routingKey,
            @Nullable Long failedAt) {
        static LetterRow of(int id, DeadLetter letter, String deadLetterQueue) {
            return new LetterRow(
                    id,
                    letter.messageId().orElse(null),
                    LetterGroups.cut(letter.queue().orElse(deadLetterQueue)),
                    LetterGroups.cut(letter.kind()),
                    LetterGroups.cut(letter.reason()),
                    LetterGroups.cut(letter.routingKey()),
                    letter.time().map(Instant::toEpochMilli).orElse(null));
        }
    }

    private static final int SIZE = 50;
    private static final int GROUPS_OF_A_QUEUE = 8;
    private static final int GROUPS_OF_THE_CHOSEN_QUEUE = 200;
    private static final int BARS = 60;

    /** A header can say any time at all, and one that is far off would squeeze the rest into one bar. */
    private static final long LATEST = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();

    private static final List<Long> BAR_MILLIS = Stream.of(
                    "1S", "5S", "15S", "1M", "5M", "15M", "1H", "6H", "24H", "168H", "720H", "8760H", "87600H")
            .map(width -> Duration.parse("PT" + width).toMillis())
            .toList();

    /** A page of the found letters, which are those that hold the filter's text. */
    public static LetterPage of(List<IndexedLetter> found, LetterFilter filter, long wantedOffset) throws IOException {
        List<IndexedLetter> inGroup = found.stream()
                .filter(filter::isOfQueue)
                .filter(filter::isInGroup)
                .toList();
        List<IndexedLetter> shown = inGroup.stream()
                .filter(filter::isInTime)
                .sorted(Comparator.comparingLong(IndexedLetter::time)
                        .thenComparingInt(IndexedLetter::id)
                        .reversed())
                .toList();
        int offset = (int) Math.max(0, Math.min(wantedOffset, (shown.size() - 1L) / SIZE * SIZE));
        List<LetterRow> rows = new ArrayList<>();
        for (IndexedLetter letter : shown.subList(offset, Math.min(shown.size(), offset + SIZE))) {
            letter.row().ifPresent(rows::add);
        }
        return new LetterPage(shown.size(), offset, SIZE, queues(found, filter), bars(inGroup), rows);
    }

    private static List<QueueRow> queues(List<IndexedLetter> found, LetterFilter filter) {
        Map<String, Map<String, GroupRow>> groups = new TreeMap<>();
        found.stream()
                .filter(filter::isInTime)
                .collect(Collectors.groupingBy(IndexedLetter::group, Collectors.counting()))
                .forEach((group, count) -> groups.computeIfAbsent(group.queue(), unused -> new HashMap<>())
                        .merge(
                                group.id(),
                                new GroupRow(
                                        group.id(),
                                        group.alike().kind(),
                                        group.alike().reason(),
                                        count),
                                // A queue can fail into two dead-letter queues.
                                (one, other) -> new GroupRow(
                                        one.id, one.kind, group.alike().pattern(), one.count + count)));
        return groups.entrySet().stream()
                .map(queue -> queue(queue.getKey(), queue.getValue().values(), filter))
                .toList();
    }

    private static QueueRow queue(String name, Collection<GroupRow> groups, LetterFilter filter) {
        List<GroupRow> listed = groups.stream()
                .sorted(Comparator.comparingLong(GroupRow::count).reversed().thenComparing(GroupRow::id))
                .limit(name.equals(filter.queue()) ? GROUPS_OF_THE_CHOSEN_QUEUE : GROUPS_OF_A_QUEUE)
                .toList();
        long count = groups.stream().mapToLong(GroupRow::count).sum();
        return new QueueRow(
                name,
                count,
                listed,
                count - listed.stream().mapToLong(GroupRow::count).sum());
    }

    private static List<TimeBar> bars(List<IndexedLetter> letters) {
        long[] times = letters.stream()
                .mapToLong(IndexedLetter::time)
                .filter(time -> time > 0 && time < LATEST)
                .toArray();
        if (times.length == 0) {
            return List.of();
        }
        long earliest = Arrays.stream(times).min().orElseThrow();
        long latest = Arrays.stream(times).max().orElseThrow();
        long width = BAR_MILLIS.stream()
                .filter(each -> latest / each - earliest / each < BARS)
                .findFirst()
                .orElseThrow();
        long first = latest / width - (BARS - 1);
        int[] counts = new int[BARS];
        Arrays.stream(times).forEach(time -> counts[(int) (time / width - first)]++);
        return IntStream.range(0, BARS)
                .mapToObj(bar -> new TimeBar((first + bar) * width, (first + bar + 1) * width, counts[bar]))
                .toList();
    }
}
