package io.github.amqpcontract.codec.json;

import io.github.amqpcontract.codec.model.TimeUnits;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The form in which we write an {@code Instant}. The JDK's formatter would be the larger part of a small message's cost. */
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
        int[] parts = new int[7];
        for (int i = 0, part = 0; i < LAYOUT.length(); i++) {
            char next = i < end ? text.charAt(i) : LAYOUT.charAt(i);
            if (LAYOUT.charAt(i) == '0' && next >= '0' && next <= '9') {
                parts[part] = parts[part] * 10 + next - '0';
            } else if (next == LAYOUT.charAt(i)) {
                part++;
            } else {
                return null;
            }
        }
        try {
            return LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6])
                    .toInstant(ZoneOffset.UTC);
        } catch (DateTimeException unusual) {
            return null;
        }
    }

    /** The same text as {@link Instant#toString}. */
    static String format(Instant time) {
        if (!TimeUnits.isPlausibleSecond(time.getEpochSecond())) {
            return time.toString();
        }
        LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
        long day = utc.getYear() * 10_000L + utc.getMonthValue() * 100L + utc.getDayOfMonth();
        long seconds = day * 1_000_000 + utc.getHour() * 10_000L + utc.getMinute() * 100L + utc.getSecond();
        long digits = time.getNano();
        int end = LAYOUT.length() - (digits == 0 ? 10 : digits % 1_000_000 == 0 ? 6 : digits % 1000 == 0 ? 3 : 0);
        char[] text = (LAYOUT + 'Z').toCharArray();
        for (int i = LAYOUT.length() - 1; i >= 0; i--) {
            if (text[i] == '0') {
                text[i] = (char) ('0' + digits % 10);
                digits /= 10;
            } else if (i == WHOLE_SECONDS) {
                digits = seconds;
            }
        }
        text[end] = 'Z';
        return new String(text, 0, end + 1);
    }
}
