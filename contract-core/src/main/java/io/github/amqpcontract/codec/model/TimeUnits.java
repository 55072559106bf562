package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Calendar;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The unit of a time that is written as numbers. It is found by writing one, since many settings have a say in it. */
public final class TimeUnits {
    public static final String SECONDS = "seconds";
    public static final String MILLISECONDS = "milliseconds";

    /** The years 1 to 9999. A count of seconds outside them is far more likely a count of something smaller. */
    private static final long MIN_SECOND = -62_135_596_800L;

    private static final long MAX_SECOND = 253_402_300_799L;

    private static final Duration DAY = Duration.ofDays(1);
    private static final OffsetDateTime DAY_ONE = Instant.EPOCH.plus(DAY).atOffset(ZoneOffset.UTC);
    private static final OffsetDateTime WITH_ONE_MILLI = DAY_ONE.plus(Duration.ofMillis(1));

    private static final Map<Class<?>, Object> PROBES = Map.of(
            Instant.class, DAY_ONE.toInstant(),
            OffsetDateTime.class, DAY_ONE,
            ZonedDateTime.class, DAY_ONE.toZonedDateTime(),
            Date.class, Date.from(DAY_ONE.toInstant()),
            Duration.class, DAY,
            LocalDate.class, DAY_ONE.toLocalDate(),
            LocalDateTime.class, WITH_ONE_MILLI.toLocalDateTime(),
            LocalTime.class, WITH_ONE_MILLI.toLocalTime(),
            OffsetTime.class, WITH_ONE_MILLI.toOffsetTime());

    private TimeUnits() {}

    public static boolean isInstant(Class<?> type) {
        return type == Instant.class || type == OffsetDateTime.class || type == ZonedDateTime.class;
    }

    public static boolean isLegacy(Class<?> type) {
        return Date.class.isAssignableFrom(type) || Calendar.class.isAssignableFrom(type);
    }

    /** Whether a format asks for anything but ISO text. */
    public static boolean isOwnForm(JsonFormat.Value format) {
        return format.hasPattern() || format.getShape().isNumeric() || format.getShape() == JsonFormat.Shape.ARRAY;
    }

    static boolean hasPatternWithoutZone(JsonFormat.Value format) {
        return format.hasPattern()
                && !format.hasTimeZone()
                && !format.getPattern().replaceAll("'[^']*'", "").matches(".*[XZz].*");
    }

    /** Whether a count of milliseconds since 1970 would also make sense as a count of seconds. */
    public static boolean looksLikeSeconds(long millis) {
        return millis != 0 && isPlausibleSecond(millis);
    }

    public static boolean isPlausibleSecond(long epochSecond) {
        return epochSecond >= MIN_SECOND && epochSecond <= MAX_SECOND;
    }

    /** Such as {@code seconds}; for an array, the unit of its last number. Empty if it is not written as numbers. */
    public static String written(JacksonMappings mappings, JavaType type, @Nullable BeanProperty property) {
        Object probe = PROBES.get(type.getRawClass());
        JsonNode json = probe == null ? MissingNode.getInstance() : mappings.write(probe, type, property);
        if (json.isArray()) {
            boolean hasFraction = !type.hasRawClass(LocalDate.class);
            boolean millis = Stream.of(3, 6).anyMatch(index -> json.path(index).asInt() == 1);
            return !hasFraction ? "fields" : millis ? MILLISECONDS : "nanoseconds";
        }
        return Stream.of(ChronoUnit.values())
                .filter(unit -> json.isNumber() && unit.isTimeBased() == (unit != ChronoUnit.DAYS))
                .filter(unit -> DAY.dividedBy(unit.getDuration()) == json.asLong())
                .findFirst()
                .map(unit -> switch (unit) {
                    case MILLIS -> MILLISECONDS;
                    case MICROS -> "microseconds";
                    case NANOS -> "nanoseconds";
                    default -> unit.name().toLowerCase(Locale.ROOT);
                })
                .orElse("");
    }

    /** Whether the annotation says, in so many words, that a whole number is milliseconds. */
    public static boolean saysMilliseconds(JsonFormat.Value format) {
        return Boolean.FALSE.equals(format.getFeature(JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS));
    }
}
