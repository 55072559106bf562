package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.model.TimeUnits;
import io.github.amqpcontract.codec.model.ValueLimits;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a time in every spelling that has one meaning, and never guesses its zone or the unit of a number. */
final class TimeReader extends DelegatingDeserializer {
    private static final Pattern OFFSET_WITHOUT_COLON = Pattern.compile("(.*:\\d\\d(?:\\.\\d+)?[+-]\\d\\d)(\\d\\d)?");
    private static final Pattern WITH_OFFSET = Pattern.compile(".{10,20}:[\\d:.]{2,20}(?:Z|[+-]\\d\\d(?::?\\d\\d)?)");

    /** As seconds this is the year 2286, and as milliseconds April 1970. */
    private static final BigDecimal LIKELIER_MILLIS = BigDecimal.TEN.pow(10);

    private static final int DATE_LENGTH = "2030-01-31".length();
    private static final int MINUTES_LENGTH = "2030-01-31T09:30".length();
    private static final int LONGEST_TIME = 64;
    private static final int NANOS_DIGITS = 9;
    private static final int NANOS_PER_MILLI = 1_000_000;

    private final Class<?> type;
    private final transient ReadingSetup setup;
    private final JsonFormat.Value format;

    /** The unit that this property is written in, if it is written as numbers. */
    private final String unit;

    TimeReader(JsonDeserializer<?> jacksons, Class<?> type, ReadingSetup setup) {
        this(jacksons, type, setup, JsonFormat.Value.empty(), "");
    }

    private TimeReader(
            JsonDeserializer<?> jacksons, Class<?> type, ReadingSetup setup, JsonFormat.Value format, String unit) {
        super(jacksons);
        this.type = type;
        this.setup = setup;
        this.format = format;
        this.unit = unit;
    }

    static boolean reads(Class<?> type) {
        return type.getPackageName().equals("java.time") || TimeUnits.isLegacy(type);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new TimeReader(jacksons, type, setup, format, unit);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
            throws JsonMappingException {
        JsonFormat.Value own = findFormatOverrides(context, property, type);
        // A header has its format from the mapper that reads it, not from a property.
        BeanProperty formatted = new BeanProperty.Bogus() {
            @Override
            public JsonFormat.Value findPropertyFormat(MapperConfig<?> config, Class<?> baseType) {
                return own;
            }
        };
        String written = TimeUnits.isOwnForm(own)
                ? TimeUnits.written(setup.mappings(), context.constructType(type), formatted)
                : "";
        return new TimeReader(super.createContextual(context, property).getDelegatee(), type, setup, own, written);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            String text = json.getText();
            Object value = format.hasPattern() ? super.deserialize(json, context) : fromText(json, context);
            boolean mayHaveMoved =
                    value != null && !format.isLenient() && (format.hasPattern() || TimeUnits.isLegacy(type));
            if (mayHaveMoved && ImpossibleDates.isOne(format.hasPattern() ? text : respelled(text), type, format)) {
                throw new InvalidPayloadException("", "is a date or time that does not exist");
            }
            return value;
        }
        if (token.isNumeric()) {
            return present(fromNumber(json, context));
        }
        if (token != JsonToken.START_ARRAY || !(TimeUnits.isOwnForm(format) || setup.lenient())) {
            throw refusal();
        }
        Object value = present(super.deserialize(json, context));
        // Jackson can be told to write the last number in milliseconds, and then still reads it as nanoseconds.
        if (unit.equals(TimeUnits.MILLISECONDS)
                && value instanceof Temporal time
                && time.get(ChronoField.NANO_OF_SECOND) < 1000) {
            return time.with(ChronoField.NANO_OF_SECOND, (long) time.get(ChronoField.NANO_OF_SECOND) * NANOS_PER_MILLI);
        }
        return value;
    }

    private Object fromText(JsonParser json, DeserializationContext context) throws IOException {
        String text = json.getText();
        if (isSqlDate(type) && text.length() == DATE_LENGTH && !format.hasTimeZone()) {
            return sqlDate(text);
        }
        if (lacksOffset(type, text) && !format.hasTimeZone() && !isCount(text)) {
            throw refusal();
        }
        if (TimeUnits.isOwnForm(format)) {
            BigDecimal number = TimeUnits.isInstant(type) ? NumberReader.parse(text.strip()) : null;
            if (number != null) {
                JsonNode node = number.scale() == 0
                        ? BigIntegerNode.valueOf(number.toBigInteger())
                        : DecimalNode.valueOf(number);
                return present(fromNumber(NumberReader.on(node), context));
            }
            if (!TimeUnits.isInstant(type)) {
                return super.deserialize(json, context);
            }
        }
        Instant utc = type == Instant.class ? UtcTimes.parse(text) : null;
        if (utc != null) {
            return utc;
        }
        if (isAmbiguous(text)) {
            throw refusal();
        }
        String spelled = respelled(text);
        return present(
                super.deserialize(spelled.equals(text) ? json : NumberReader.on(TextNode.valueOf(spelled)), context));
    }

    /** Whether Jackson would take this text for UTC. */
    static boolean lacksOffset(Class<?> type, String text) {
        return TimeUnits.isLegacy(type) && !WITH_OFFSET.matcher(text.strip()).matches();
    }

    private boolean isCount(String text) {
        return format.getShape().isNumeric() && NumberReader.parse(text.strip()) != null;
    }

    private static boolean isSqlDate(Class<?> type) {
        return type.getName().equals("java.sql.Date");
    }

    /** It is written as its day in the JVM's zone. Jackson reads that as midnight in UTC, which is a day early in the west. */
    private Object sqlDate(String text) throws IOException {
        try {
            return type.getMethod("valueOf", LocalDate.class).invoke(null, LocalDate.parse(text));
        } catch (DateTimeParseException e) {
            throw new InvalidPayloadException("", JsonIssues.expected(LocalDate.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Text of which Jackson would drop a part, or guess the unit or zone. */
    private boolean isAmbiguous(String text) {
        if (type == LocalDate.class || type == LocalTime.class) {
            return text.indexOf('T') >= 0;
        }
        if (type == LocalDateTime.class) {
            return text.indexOf('Z') >= 0;
        }
        return (TimeUnits.isInstant(type) || TimeUnits.isLegacy(type)) && text.indexOf('-', 1) < 0;
    }

    /**
     * Python and SQL write a space for the T, as RFC 3339 allows. PHP writes the offset +0100, and PostgreSQL +01. Java's
     * {@code OffsetDateTime.toString()} leaves out seconds that are zero.
     */
    private String respelled(String text) {
        boolean hasOffset = TimeUnits.isInstant(type) || TimeUnits.isLegacy(type);
        String spelled = (hasOffset || type == LocalDateTime.class) && text.startsWith(" ", DATE_LENGTH)
                ? text.substring(0, DATE_LENGTH) + 'T' + text.substring(DATE_LENGTH + 1)
                : text;
        if (type == Instant.class
                && text.length() > MINUTES_LENGTH
                && "Z+-".indexOf(text.charAt(MINUTES_LENGTH)) >= 0) {
            return respelled(text.substring(0, MINUTES_LENGTH) + ":00" + text.substring(MINUTES_LENGTH));
        }
        if (!(hasOffset || type == OffsetTime.class)
                || text.endsWith("Z")
                || text.startsWith(":", text.length() - 3)
                || text.length() > LONGEST_TIME) {
            return spelled;
        }
        Matcher offset = OFFSET_WITHOUT_COLON.matcher(spelled);
        return offset.matches() ? offset.group(1) + ":" + Objects.requireNonNullElse(offset.group(2), "00") : spelled;
    }

    private @Nullable Object fromNumber(JsonParser json, DeserializationContext context) throws IOException {
        boolean whole = json.hasToken(JsonToken.VALUE_NUMBER_INT);
        boolean inSeconds = TimeUnits.isInstant(type) || type == Duration.class;
        if (!TimeUnits.isOwnForm(format)) {
            boolean oneMeaning =
                    whole ? type == Year.class : inSeconds && json.getText().indexOf('.') >= 0;
            if (!setup.lenient() || !oneMeaning) {
                String why = inSeconds && whole ? "; a whole number could be seconds or milliseconds" : "";
                throw new InvalidPayloadException("", JsonIssues.expected(type) + why);
            }
        }
        if (ValueLimits.isHuge(json.getDecimalValue())) {
            throw new InvalidPayloadException("", ValueLimits.HUGE);
        }
        if (TimeUnits.isInstant(type)) {
            return instant(json, whole, context);
        }
        if (type == Duration.class && whole && unit.equals(TimeUnits.MILLISECONDS)) {
            return Duration.ofMillis(json.getLongValue());
        }
        if (type == LocalDate.class && whole && unit.equals("days")) {
            return LocalDate.ofEpochDay(json.getLongValue());
        }
        if (type == LocalDate.class) {
            // Jackson would take 20260304 for a count of days.
            throw new InvalidPayloadException(
                    "", "is a number, which would be read as days since 1970. Send the date as its @JsonFormat says");
        }
        return super.deserialize(json, context);
    }

    /** A count since 1970, in the unit that the property is written in. A count that suggests the other unit is refused. */
    private Object instant(JsonParser json, boolean whole, DeserializationContext context) throws IOException {
        BigDecimal number = json.getDecimalValue();
        boolean fitsLong = number.toBigInteger().bitLength() < Long.SIZE;
        boolean seconds = fitsLong && TimeUnits.isPlausibleSecond(number.longValue());
        boolean millis = fitsLong
                && ((whole && TimeUnits.saysMilliseconds(format))
                        || (!seconds
                                && unit.equals(TimeUnits.MILLISECONDS)
                                && TimeUnits.isPlausibleSecond(Math.floorDiv(number.longValue(), 1000))));
        if (millis) {
            ZonedDateTime time = Instant.ofEpochMilli(number.longValue())
                    .plusNanos(
                            number.remainder(BigDecimal.ONE).movePointRight(6).longValue())
                    .atZone(context.getTimeZone().toZoneId());
            return type == Instant.class
                    ? time.toInstant()
                    : type == OffsetDateTime.class ? time.toOffsetDateTime() : time;
        }
        boolean asWeWriteIt = unit.equals(TimeUnits.SECONDS) && number.scale() == NANOS_DIGITS;
        if (!seconds && !asWeWriteIt) {
            throw new InvalidPayloadException(
                    "",
                    "is read as seconds since 1970, and would lie outside the years 1 to 9999. If it is"
                            + " milliseconds, say so with @JsonFormat(shape = NUMBER_INT)");
        }
        if (unit.equals(TimeUnits.MILLISECONDS) && TimeUnits.looksLikeSeconds(number.longValue())) {
            throw new InvalidPayloadException(
                    "",
                    "could be seconds or milliseconds since 1970. For whole milliseconds, add without ="
                            + " READ_DATE_TIMESTAMPS_AS_NANOSECONDS to its @JsonFormat. For seconds, use shape = NUMBER");
        }
        if (unit.isEmpty() && number.scale() != NANOS_DIGITS && number.abs().compareTo(LIKELIER_MILLIS) >= 0) {
            throw new InvalidPayloadException(
                    "",
                    "could be seconds or milliseconds since 1970. Send it as text, or give it a numeric @JsonFormat");
        }
        return super.deserialize(json, context);
    }

    private Object present(@Nullable Object value) throws InvalidPayloadException {
        if (value == null) {
            throw refusal();
        }
        return value;
    }

    private InvalidPayloadException refusal() {
        return new InvalidPayloadException("", JsonIssues.expected(type));
    }
}
