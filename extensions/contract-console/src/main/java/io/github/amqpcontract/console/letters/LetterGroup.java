package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.console.message.Sha256;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Letters that failed alike: on one queue, and for one reason but for its numbers and ids. Thread-safe. */
final class LetterGroup {
    record GroupKey(String deadLetterQueue, String queue, String kind, String pattern) {
        static GroupKey of(StoredLetter letter, String queue) {
            return new GroupKey(
                    letter.deadLetterQueue(),
                    cut(queue),
                    cut(letter.kind()),
                    VARYING.matcher(cut(letter.reason())).replaceAll("#"));
        }
    }

    private static final int MAX_TEXT = 255;
    private static final Pattern VARYING =
            Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d+(?:[.,]\\d+)*");

    private final GroupKey key;
    private final String id;
    private volatile String reason;

    LetterGroup(GroupKey key, String firstReason) {
        this.key = key;
        this.id = HexFormat.of()
                .formatHex(Sha256.start().digest(ConsoleJson.text(key).getBytes(UTF_8)), 0, 8);
        this.reason = cut(firstReason);
    }

    GroupKey key() {
        return key;
    }

    String id() {
        return id;
    }

    /** Its letters' own words while they all agree, and after that with {@code #} for what differs. */
    String reason() {
        return reason;
    }

    void add(String ownReason) {
        if (!cut(ownReason).equals(reason)) {
            reason = key.pattern;
        }
    }

    static String cut(String text) {
        return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "…";
    }
}
