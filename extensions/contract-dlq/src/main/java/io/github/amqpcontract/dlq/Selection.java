package io.github.amqpcontract.dlq;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.dlq.letter.LetterGroups;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which dead letters an operation is about. A letter must meet every filter, so each can only narrow the selection. A
 * filter that is null, blank or negative makes the operation an Err before it touches a letter. Immutable.
 */
public final class Selection {
    private static final Selection ALL = new Selection((letter, now) -> true, Long.MAX_VALUE, null);

    private final BiPredicate<DeadLetter, Instant> condition;
    private final long limit;
    private final @Nullable String problem;

    private Selection(BiPredicate<DeadLetter, Instant> condition, long limit, @Nullable String problem) {
        this.condition = condition;
        this.limit = limit;
        this.problem = problem;
    }

    /** Every letter. */
    public static Selection all() {
        return ALL;
    }

    /** Those that have one of these message ids. An empty collection selects none. */
    public Selection ids(Collection<String> ids) {
        if (ids == null) {
            return refused("ids was given null");
        }
        Set<String> wanted = new HashSet<>(ids);
        return wanted.contains(null)
                ? refused("ids holds null")
                : where(letter -> letter.messageId().filter(wanted::contains).isPresent());
    }

    /** Those whose {@link DeadLetter#kind() kind} is this text or whose reason contains it, in any letter case. A {@code #} stands for a number, as in a {@link Report}. */
    public Selection reason(String text) {
        if (text == null || text.isBlank()) {
            return refused(text == null ? "reason was given null" : "reason is blank");
        }
        String wanted = text.toLowerCase(Locale.ROOT);
        return where(letter -> letter.kind().equalsIgnoreCase(text)
                || letter.reason().toLowerCase(Locale.ROOT).contains(wanted)
                || (wanted.contains("#")
                        && LetterGroups.pattern(letter.reason())
                                .toLowerCase(Locale.ROOT)
                                .contains(wanted)));
    }

    /** Those that had been dead for at least this long when the operation began. A letter with no time has no age. */
    public Selection olderThan(Duration age) {
        return aged("olderThan", age, actual -> actual.compareTo(age) >= 0);
    }

    /** Those that had been dead for less than this. */
    public Selection newerThan(Duration age) {
        return aged("newerThan", age, actual -> actual.compareTo(age) < 0);
    }

    /** Those that pass your own test. If it throws, the operation ends as a Defect and the letter stays. */
    public Selection where(Predicate<? super DeadLetter> test) {
        return test == null ? refused("where was given null") : and((letter, now) -> test.test(letter));
    }

    /** At most this many, from the head of the queue. Of two limits, the lower holds. */
    public Selection limit(long letters) {
        return letters < 0 ? refused("limit is negative") : new Selection(condition, Math.min(limit, letters), problem);
    }

    private Selection aged(String filter, Duration age, Predicate<Duration> test) {
        if (age == null || age.isNegative()) {
            return refused(filter + (age == null ? " was given null" : " is negative"));
        }
        return and((letter, now) -> letter.time()
                .map(time -> Duration.between(time, now))
                .filter(test)
                .isPresent());
    }

    private Selection and(BiPredicate<DeadLetter, Instant> more) {
        return new Selection(condition.and(more), limit, problem);
    }

    private Selection refused(String why) {
        return problem != null
                ? this
                : new Selection(condition, 0, why + ". Give it a value, or leave the filter out.");
    }

    /** Why it cannot be used. */
    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    boolean takesAll() {
        return condition.equals(ALL.condition) && limit == Long.MAX_VALUE;
    }

    boolean takes(DeadLetter letter, Instant now, long taken) {
        return taken < limit && condition.test(letter, now);
    }
}
