package io.github.amqpcontract.dlq.letter;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sorts letters into groups that failed alike: on one queue, in one way, and for one reason but for its numbers and ids.
 * Its memory does not grow with the letters. Guarded by its monitor.
 */
public final class LetterGroups {
    private record Key(@Nullable String queue, String kind, String pattern) {}

    private static final String OTHER_REASONS = "(other reasons)";
    private static final int MAX_TEXT = 500;

    /** Any producer can name any queue and kind, so their pairs need a bound too. */
    private static final int MAX_OTHERS = 10_000;

    private static final Pattern VARYING =
            Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d++(?:[.,]\\d++)*+");

    private final int maxGroups;
    private final Map<Key, Group> groups = new HashMap<>();

    /** Past this many groups, the new reasons of each queue and kind are counted together. */
    public LetterGroups(int maxGroups) {
        this.maxGroups = maxGroups;
    }

    /** The same object for letters that failed alike. */
    public synchronized Group groupOf(@Nullable String queue, String kind, String reason) {
        Key key = new Key(queue == null ? null : cut(queue), cut(kind), pattern(reason));
        String words = cut(reason);
        if (groups.size() >= maxGroups && !groups.containsKey(key)) {
            key = new Key(key.queue, key.kind, OTHER_REASONS);
            words = OTHER_REASONS;
        }
        if (groups.size() >= maxGroups + MAX_OTHERS && !groups.containsKey(key)) {
            key = new Key(null, "unknown", OTHER_REASONS);
        }
        Group group = groups.get(key);
        if (group == null) {
            group = new Group(key, words);
            groups.put(key, group);
        } else if (!group.reason.equals(words)) {
            group.reason = key.pattern;
        }
        return group;
    }

    /** The reason with {@code #} for each number and UUID. */
    public static String pattern(String reason) {
        // The cut comes last, since it would otherwise fall in another place for a longer number.
        return cut(VARYING.matcher(reason).replaceAll("#"));
    }

    public static String cut(String text) {
        if (text.length() <= MAX_TEXT) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(MAX_TEXT - 1)) ? MAX_TEXT - 1 : MAX_TEXT) + "…";
    }

    /** Letters that failed alike. Thread-safe. */
    public static final class Group {
        private final Key key;
        private volatile String reason;

        private Group(Key key, String reason) {
            this.key = key;
            this.reason = reason;
        }

        public @Nullable String queue() {
            return key.queue;
        }

        public String kind() {
            return key.kind;
        }

        /** The reason with {@code #} for each number and UUID. It never changes. */
        public String pattern() {
            return key.pattern;
        }

        /** Its letters' own words while they all agree, and after that the pattern. */
        public String reason() {
            return reason;
        }
    }
}
