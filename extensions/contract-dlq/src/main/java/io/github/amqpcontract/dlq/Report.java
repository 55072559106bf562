package io.github.amqpcontract.dlq;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.dlq.letter.LetterGroups;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one operation on a dead-letter queue found and did. Immutable. */
public final class Report {
    private final long total;
    private final long removed;
    private final List<Group> groups;
    private final List<Group> failures;
    private final Selection selection;

    Report(long total, long removed, List<Group> groups, List<Group> failures, Selection selection) {
        this.selection = selection;
        this.total = total;
        this.removed = removed;
        this.groups = groups;
        this.failures = failures;
    }

    static Report ofEmptyQueue() {
        return new Report(0, 0, List.of(), List.of(), Selection.all().limit(0));
    }

    /** How many letters it looked at. */
    public long total() {
        return total;
    }

    /** How many of them were selected. */
    public long selected() {
        return groups.stream().mapToLong(Group::count).sum();
    }

    /** How many were replayed or purged. */
    public long removed() {
        return removed;
    }

    /**
     * The selected letters by queue, kind and reason, the largest group first. Reasons that differ only in numbers and
     * UUIDs are one, with {@code #} in their place, and are cut at 500 characters. After 1,000 groups, the new reasons of
     * each queue and kind are counted together as {@code (other reasons)}.
     */
    public List<Group> groups() {
        return groups;
    }

    /** The letters that could not be replayed or copied, and are still in the queue. A group's reason says why. */
    public List<Group> failures() {
        return failures;
    }

    /**
     * The very letters that this operation selected and left in the queue, and none that arrived since. Give it to the
     * next operation on the queue, to purge or replay just what a listing showed. Any other operation in between
     * leaves it selecting nothing.
     */
    public Selection selection() {
        return selection;
    }

    @Override
    public String toString() {
        return "Report[" + total + " letters, " + selected() + " selected, " + removed + " removed]";
    }

    /** Letters that failed alike. Its texts come from messages: escape them before you print them. */
    public static final class Group {
        private final LetterGroups.Group key;
        private final long count;
        private final @Nullable Instant oldest;

        Group(LetterGroups.Group key, long count, @Nullable Instant oldest) {
            this.key = key;
            this.count = count;
            this.oldest = oldest;
        }

        /** The queue on which they failed. */
        public Optional<String> queue() {
            return Optional.ofNullable(key.queue());
        }

        /** As {@link DeadLetter#kind()}. */
        public String kind() {
            return key.kind();
        }

        public String reason() {
            return key.reason();
        }

        public long count() {
            return count;
        }

        /** When the earliest of them was dead-lettered. */
        public Optional<Instant> oldest() {
            return Optional.ofNullable(oldest);
        }

        Group plus(Group other) {
            Instant earliest = Stream.concat(oldest().stream(), other.oldest().stream())
                    .min(Comparator.naturalOrder())
                    .orElse(null);
            return new Group(key, count + other.count, earliest);
        }
    }
}
