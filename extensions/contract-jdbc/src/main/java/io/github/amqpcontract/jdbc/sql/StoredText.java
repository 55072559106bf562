package io.github.amqpcontract.jdbc.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Users' text on its way into a column or a log. */
public final class StoredText {
    private static final int LONGEST_KEY = 255;
    private static final int LONGEST_LINE = 1024;
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0\\\\])");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private StoredText() {}

    /** PostgreSQL's text cannot hold NUL. Different texts stay different. */
    public static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\0", "\\0");
    }

    public static String unescape(String stored) {
        return stored.indexOf('\\') < 0
                ? stored
                : ESCAPE.matcher(stored).replaceAll(found -> found.group(1).equals("0") ? "\0" : "\\\\");
    }

    /** Stands in for a text that is too long to store. No escaped text begins as this does. */
    public static String digest(String text) {
        try {
            return "\\#"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("Every JVM has SHA-256.", impossible);
        }
    }

    static int compareAsUtf8(String one, String other) {
        return Arrays.compareUnsigned(one.getBytes(UTF_8), other.getBytes(UTF_8));
    }

    /** Why this cannot be an ordering key, an inbox key or a name. */
    public static Optional<String> keyProblem(@Nullable String key) {
        if (key == null || key.isEmpty()) {
            return Optional.of("must not be null or empty");
        }
        if (key.length() > LONGEST_KEY) {
            return Optional.of("has " + key.length() + " characters, and the limit is " + LONGEST_KEY);
        }
        return UTF_8.newEncoder().canEncode(key)
                ? Optional.empty()
                : Optional.of("holds half of a surrogate pair, which is not Unicode text");
    }

    /** One line of bounded length, with nothing that a terminal would act on. */
    public static String line(@Nullable Object thing) {
        String text = String.valueOf(thing);
        return UNPRINTABLE
                .matcher(text.substring(0, Math.min(text.length(), LONGEST_LINE)))
                .replaceAll(" ");
    }
}
