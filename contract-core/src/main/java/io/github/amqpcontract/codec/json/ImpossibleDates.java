package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.util.StdDateFormat;
import io.github.amqpcontract.codec.model.TimeUnits;
import java.text.DateFormat;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Finds a date such as 30 February in text that Jackson has read. With a pattern, Jackson makes that the 28th, and for a
 * {@code java.util.Date} it makes it 2 March.
 */
final class ImpossibleDates {
    private ImpossibleDates() {}

    static boolean isOne(String text, Class<?> type, JsonFormat.Value format) {
        Locale locale = format.hasLocale() ? format.getLocale() : Locale.getDefault();
        if (TimeUnits.isLegacy(type)) {
            DateFormat dates =
                    format.hasPattern() ? new SimpleDateFormat(format.getPattern(), locale) : new StdDateFormat();
            dates.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
            return !parses(dates, false, text) && parses(dates, true, text);
        }
        if (!text.contains("29") && !text.contains("30") && !text.contains("31")) {
            return false;
        }
        TemporalAccessor fields = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(format.getPattern())
                .toFormatter(locale)
                .parseUnresolved(text.strip(), new ParsePosition(0));
        if (fields == null) {
            return false;
        }
        // A leap year and a long month stand in for what the pattern lacks.
        long year = get(fields, ChronoField.YEAR, get(fields, ChronoField.YEAR_OF_ERA, 2000));
        int month = (int) get(fields, ChronoField.MONTH_OF_YEAR, 1);
        return !YearMonth.of((int) year, month).isValidDay((int) get(fields, ChronoField.DAY_OF_MONTH, 1));
    }

    private static boolean parses(DateFormat format, boolean lenient, String text) {
        format.setLenient(lenient);
        try {
            return format.parse(text.strip(), new ParsePosition(0)) != null;
        } catch (IllegalArgumentException outOfRange) {
            return false;
        }
    }

    private static long get(TemporalAccessor fields, ChronoField field, long otherwise) {
        return fields.isSupported(field) ? fields.getLong(field) : otherwise;
    }
}
