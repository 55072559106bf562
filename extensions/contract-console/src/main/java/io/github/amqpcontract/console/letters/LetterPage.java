package io.github.amqpcontract.console.letters;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of letters, the newest first. The groups are counted without the filter's group, and the bars without its time,
 * so that each still offers its other choices.
 */
public record LetterPage(
        int total, long offset, int size, List<GroupRow> groups, List<TimeBar> bars, List<LetterRow> rows) {
    record GroupRow(String id, String queue, String kind, String reason, long count) {}

    record TimeBar(long from, long to, int count) {}

    record LetterRow(
            int id,
            @Nullable String messageId,
            String queue,
            String kind,
            String reason,
            String routingKey,
            @Nullable Long failedAt) {}

    private static final int SIZE = 50;
    private static final int MAX_GROUPS = 200;
    private static final int BARS = 60;

    /** A header can say any time at all, and one that is far off would squeeze the rest into one bar. */
    private static final long LATEST = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();

    private static final List<Long> BAR_MILLIS = Stream.of(
                    "1S", "5S", "15S", "1M", "5M", "15M", "1H", "6H", "24H", "168H", "720H", "8760H", "87600H")
            .map(width -> Duration.parse("PT" + width).toMillis())
            .toList();

    /** A page of the found letters, which are those that meet the filter's text and queue. */
    public static LetterPage of(List<IndexedLetter> found, LetterFilter filter, long wantedOffset) throws IOException {
        List<IndexedLetter> inGroup = found.stream().filter(filter::isInGroup).toList();
        List<IndexedLetter> shown = inGroup.stream()
                .filter(filter::isInTime)
                .sorted(Comparator.comparingLong(IndexedLetter::time)
                        .thenComparingInt(IndexedLetter::id)
                        .reversed())
                .toList();
        int offset = (int) Math.max(0, Math.min(wantedOffset, (shown.size() - 1L) / SIZE * SIZE));
        List<LetterRow> rows = new ArrayList<>();
        for (IndexedLetter letter : shown.subList(offset, Math.min(shown.size(), offset + SIZE))) {
            row(letter).ifPresent(rows::add);
        }
        return new LetterPage(
                shown.size(), offset, SIZE, groups(found.stream().filter(filter::isInTime)), bars(inGroup), rows);
    }

    private static Optional<LetterRow> row(IndexedLetter letter) throws IOException {
        try {
            StoredLetter stored = letter.stored();
            return Optional.of(new LetterRow(
                    letter.id(),
                    stored.messageId(),
                    LetterGroup.cut(Objects.toString(stored.queue(), stored.deadLetterQueue())),
                    LetterGroup.cut(stored.kind()),
                    LetterGroup.cut(stored.reason()),
                    LetterGroup.cut(stored.routingKey()),
                    stored.failedAt()));
        } catch (ClosedChannelException queueIsEmptyNow) {
            return Optional.empty();
        }
    }

    private static List<GroupRow> groups(Stream<IndexedLetter> letters) {
        return letters.collect(Collectors.groupingBy(IndexedLetter::group, Collectors.counting())).entrySet().stream()
                .map(counted -> {
                    LetterGroup group = counted.getKey();
                    return new GroupRow(
                            group.id(), group.key().queue(), group.key().kind(), group.reason(), counted.getValue());
                })
                .sorted(Comparator.comparingLong(GroupRow::count).reversed().thenComparing(GroupRow::id))
                .limit(MAX_GROUPS)
                .toList();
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
