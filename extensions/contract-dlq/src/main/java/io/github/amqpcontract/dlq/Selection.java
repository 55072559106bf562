package io.github.amqpcontract.dlq;

import io.github.amqpcontract.DeadLetter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which dead letters an operation is about. A letter must meet every condition; null sets none. Immutable. */
public final class Selection {
    private static final Selection ALL = new Selection((letter, now) -> true, Long.MAX_VALUE);

    private final BiPredicate<DeadLetter, Instant> condition;
    private final long limit;

    private Selection(BiPredicate<DeadLetter, Instant> condition, long limit) {
        this.condition = condition;
        this.limit = limit;
    }

    public static Selection all() {
        return ALL;
    }

    /** Those that have one of these message ids. */
    public Selection ids(@Nullable Collection<String> ids) {
        if (ids == null) {
            return this;
        }
        Set<String> wanted = new HashSet<>(ids);
        return where(letter -> letter.messageId().filter(wanted::contains).isPresent());
    }

    /** Those whose {@link DeadLetter#kind() kind} is this text or whose reason contains it, in any letter case. */
    public Selection reason(@Nullable String text) {
        if (text == null) {
            return this;
        }
        String wanted = text.toLowerCase(Locale.ROOT);
        return where(letter -> letter.kind().equalsIgnoreCase(text)
                || letter.reason().toLowerCase(Locale.ROOT).contains(wanted));
    }

    /** Those that had been dead for at least this long when the operation began. A letter with no time has no age. */
    public Selection olderThan(@Nullable Duration age) {
        return age == null ? this : aged(actual -> actual.compareTo(age) >= 0);
    }

    /** Those that had been dead for less than this. */
    public Selection newerThan(@Nullable Duration age) {
        return age == null ? this : aged(actual -> actual.compareTo(age) < 0);
    }

    /** Those that pass your own test. If it throws, the operation ends as a Defect and the letter stays. */
    public Selection where(@Nullable Predicate<? super DeadLetter> test) {
        return test == null ? this : new Selection(condition.and((letter, now) -> test.test(letter)), limit);
    }

    /** At most this many, from the head of the queue. */
    public Selection limit(long letters) {
        return new Selection(condition, letters);
    }

    private Selection aged(Predicate<Duration> test) {
        return new Selection(
                condition.and((letter, now) -> letter.time()
                        .map(time -> Duration.between(time, now))
                        .filter(test)
                        .isPresent()),
                limit);
    }

    boolean takesAll() {
        return condition.equals(ALL.condition) && limit == Long.MAX_VALUE;
    }

    boolean takes(DeadLetter letter, Instant now, long taken) {
        return taken < limit && condition.test(letter, now);
    }
}
