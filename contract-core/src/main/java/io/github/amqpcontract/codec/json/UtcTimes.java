package io.github.amqpcontract.codec.json;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads the form in which we write an {@code Instant}. The JDK's parser takes longer over one than all the rest of a small message. */
public final class UtcTimes {
    private static final String LAYOUT = "0000-00-00T00:00:00.000000000";
    private static final int WHOLE_SECONDS = LAYOUT.indexOf('.');

    private UtcTimes() {}

    /** Null for any other text, valid or not, which is then Jackson's to judge. */
    public static @Nullable Instant parse(String text) {
        int end = text.length() - 1;
        if (end < WHOLE_SECONDS || end == WHOLE_SECONDS + 1 || end > LAYOUT.length() || text.charAt(end) != 'Z') {
            return null;
        }
        for (int i = 0; i < end; i++) {
            char next = text.charAt(i);
            if (LAYOUT.charAt(i) == '0' ? (next < '0' || next > '9') : next != LAYOUT.charAt(i)) {
                return null;
            }
        }
        int nanos = 0;
        for (int i = WHOLE_SECONDS + 1; i < LAYOUT.length(); i++) {
            nanos = nanos * 10 + (i < end ? text.charAt(i) - '0' : 0);
        }
        try {
            return LocalDateTime.of(
                            pair(text, 0) * 100 + pair(text, 2),
                            pair(text, 5),
                            pair(text, 8),
                            pair(text, 11),
                            pair(text, 14),
                            pair(text, 17),
                            nanos)
                    .toInstant(ZoneOffset.UTC);
        } catch (DateTimeException unusual) {
            return null;
        }
    }

    private static int pair(String text, int at) {
        return (text.charAt(at) - '0') * 10 + text.charAt(at + 1) - '0';
    }
}
