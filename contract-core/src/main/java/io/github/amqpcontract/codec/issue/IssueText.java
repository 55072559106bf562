package io.github.amqpcontract.codec.issue;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.github.amqpcontract.wire.Text;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words and paths of issues. Whatever comes from a message is shortened and made printable. */
public final class IssueText {
    public static final String REQUIRED = "is required";

    /** Jackson's advice to programmers. Trimming it only shortens a message: no decision depends on its wording. */
    private static final Pattern NOISE = Pattern.compile(
            "(?s)(: was expecting|: maybe a|: expected|: enable `| \\(for |, from `| \\(start marker|\\n).*");

    private IssueText() {}

    /** Reflection, Jackson and the validator each wrap what the user's code throws, errors included. */
    public static void rethrowOutOfMemory(Throwable thrown) {
        for (Throwable cause : causes(thrown)) {
            if (cause instanceof OutOfMemoryError shortage) {
                throw shortage;
            }
        }
    }

    /** The throwable and its causes, outermost first. A chain can be a loop, so it is cut. */
    public static List<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(100)
                .toList();
    }

    public static String describe(Throwable thrown) {
        String message = thrown instanceof JsonProcessingException json
                ? NOISE.matcher(Objects.toString(json.getOriginalMessage(), "")).replaceFirst("")
                : thrown.getMessage();
        return message == null || message.isBlank() ? thrown.getClass().getSimpleName() : shorten(message, 240);
    }

    public static String quote(String text) {
        return '"' + shorten(text, 60) + '"';
    }

    public static String shorten(String text, int maxBytes) {
        String start = Text.cut(text, maxBytes);
        return Text.printable(start.length() == text.length() ? text : start + "...");
    }

    /** A map's key as a step of a path. */
    public static String key(@Nullable Object key) {
        return "[" + shorten(String.valueOf(key), 60) + "]";
    }

    public static String join(String path, String step) {
        return path.isEmpty() || step.isEmpty() || step.startsWith("[") ? path + step : path + "." + step;
    }

    public static String tooDeep(int maxNesting) {
        return "the payload is nested deeper than the limit of " + maxNesting + " levels (Limits.maxNesting)";
    }

    public static String wrongClass(Class<?> type, Object value) {
        return "must be a " + type.getTypeName() + ", but is a "
                + value.getClass().getTypeName();
    }
}
