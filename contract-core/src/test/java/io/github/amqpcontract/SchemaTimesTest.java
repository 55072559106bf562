package io.github.amqpcontract;

import static com.fasterxml.jackson.annotation.JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS;
import static com.fasterxml.jackson.annotation.JsonFormat.Feature.WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS;
import static com.fasterxml.jackson.annotation.JsonFormat.Shape.NUMBER;
import static com.fasterxml.jackson.annotation.JsonFormat.Shape.NUMBER_INT;
import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.message;
import static io.github.amqpcontract.SchemaCalls.read;
import static io.github.amqpcontract.SchemaCalls.roundTrip;
import static io.github.amqpcontract.SchemaCalls.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A time is never read in the wrong unit. */
class SchemaTimesTest {
    private static final Instant AT = Instant.parse("2026-03-04T09:40:01.123Z");
    private static final Instant WHOLE = Instant.parse("2026-03-04T09:40:01Z");

    record Plain(Instant at) {}

    record Patterned(
            @JsonFormat(pattern = "uuuu-MM-dd HH:mm:ss", timezone = "UTC")
            Instant at) {}

    record Seconds(@JsonFormat(shape = NUMBER) Instant at) {}

    record Millis(@JsonFormat(shape = NUMBER_INT) Instant at) {}

    record SaidMillis(
            @JsonFormat(shape = NUMBER_INT, without = READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
            Instant at) {}

    record Others(
            @JsonFormat(shape = NUMBER, without = WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS)
            Duration took,

            @JsonFormat(shape = NUMBER, without = WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS)
            LocalDateTime local,

            @JsonFormat(shape = NUMBER_INT) LocalDate day,
            @JsonFormat(shape = NUMBER_INT) @Header("at") Instant at) {}

    record Compact(@JsonFormat(pattern = "uuuuMMdd") LocalDate day) {}

    record Jacksons(Instant at, LocalDate day, LocalDateTime local, Duration took) {}

    record Offset(OffsetDateTime at) {}

    @Test
    void readsAnOffsetWithOrWithoutItsColon() {
        for (String time : List.of(
                "2026-03-04T10:40:01.123+0100", "2026-03-04 10:40:01.123+01", "2026-03-04T08:10:01.1230000-0130")) {
            assertThat(read(Plain.class, "{'at':'" + time + "'}")).isEqualTo(Result.ok(new Plain(AT)));
        }
        assertThat(read(Offset.class, "{'at':'2026-03-04T10:40:01+0100'}")
                        .getOrThrow()
                        .at())
                .hasToString("2026-03-04T10:40:01+01:00");
    }

    @Test
    void millisecondsAreReadAsSuchOrRefusedByName() {
        for (String millis : List.of("1772617201123", "'1772617201123'", "1772617201123.0")) {
            assertThat(read(Millis.class, "{'at':" + millis + "}")).isEqualTo(Result.ok(new Millis(AT)));
            assertThat(issue(read(Seconds.class, "{'at':" + millis + "}")))
                    .contains("seconds since 1970", "milliseconds");
        }
        assertThat(issue(read(Patterned.class, "{'at':1772617201123}"))).contains("milliseconds");
        assertThat(issue(read(Seconds.class, "{'at':1.772617201123E12}"))).contains("milliseconds");
        assertThat(issue(read(Millis.class, "{'at':1772617201123456}"))).contains("outside the years");
        assertThat(issue(read(Compact.class, "{'day':20260304}"))).contains("days since 1970");
    }

    @Test
    void wholeSecondsAreReadWhereAFormatAllowsNumbers() {
        assertThat(read(Patterned.class, "{'at':1772617201}").getOrThrow().at()).isEqualTo(WHOLE);
        assertThat(read(Seconds.class, "{'at':1772617201}").getOrThrow().at()).isEqualTo(WHOLE);
    }

    @Test
    void aNumberThatCouldBeSecondsOrMillisecondsIsRefusedByName() {
        for (String number :
                List.of("157766400000", "'157766400000'", "157766400000.0", "1772617201", "-31536000000")) {
            assertThat(issue(read(Millis.class, "{'at':" + number + "}")))
                    .contains("could be seconds or milliseconds", "READ_DATE_TIMESTAMPS_AS_NANOSECONDS");
        }
        assertThat(issue(read(Patterned.class, "{'at':157766400000}"))).contains("could be seconds or milliseconds");
        assertThat(read(SaidMillis.class, "{'at':157766400000}").getOrThrow().at())
                .isEqualTo("1975-01-01T00:00:00Z");
        assertThat(read(Millis.class, "{'at':0}").getOrThrow().at()).isEqualTo(Instant.EPOCH);
    }

    record Legacy(
            Optional<Date> at,
            Optional<Calendar> calendar,
            Optional<Map<Date, String>> byTime,
            @JsonFormat(shape = NUMBER) Optional<Date> counted,
            @JsonFormat(timezone = "Europe/Paris") Optional<Date> inParis) {}

    @Test
    void aDateWithNoOffsetIsReadOnlyInAZoneThatItsFormatNames() {
        for (String time : List.of("2026-03-04T09:40:01", "2026-03-04 09:40:01.123", "2026-03-04")) {
            for (String field : List.of("'at':'%s'", "'calendar':'%s'", "'counted':'%s'", "'byTime':{'%s':'a'}")) {
                assertThat(issue(read(Legacy.class, "{" + field.replace("%s", time) + "}")))
                        .contains("with an offset");
            }
        }
        Legacy read = read(
                        Legacy.class,
                        "{'at':'2026-03-04 10:40:01+01','inParis':'2026-03-04T10:40:01',"
                                + "'byTime':{'2026-03-04T09:40:01.000+00:00':'a'}}")
                .getOrThrow();
        assertThat(List.of(read.at(), read.inParis())).containsOnly(Optional.of(Date.from(WHOLE)));
        assertThat(read.byTime()).contains(Map.of(Date.from(WHOLE), "a"));
    }

    record SqlDay(java.sql.Date day) {}

    @Test
    void aSqlDateKeepsItsDay() {
        assertThat(roundTrip(SqlDay.class, new SqlDay(java.sql.Date.valueOf("2026-03-04"))))
                .isEqualTo("{'day':'2026-03-04'}");
    }

    record Zoneless(
            @JsonFormat(pattern = "dd.MM.yyyy 'zulu'") Date bare,
            @JsonFormat(pattern = "dd.MM.yyyy HH:mmXXX") Date withOffset,

            @JsonFormat(pattern = "dd.MM.yyyy", timezone = "UTC")
            Date withZone) {}

    @Test
    void theCheckWarnsOfADatesPatternThatNamesNoZone() {
        assertThat(Schema.of(Zoneless.class).warnings())
                .singleElement()
                .asString()
                .contains("Zoneless.bare", "UTC", "timezone");
    }

    record Calendrical(
            @JsonFormat(pattern = "dd.MM.yyyy") Optional<LocalDate> day,

            @JsonFormat(pattern = "yyyy-MM-dd HH:mm", timezone = "UTC")
            Optional<Instant> at,

            Optional<Date> old,
            @JsonFormat(pattern = "dd.MM.yyyy") Optional<Date> oldDay) {}

    @Test
    void aDayThatDoesNotExistIsRefusedRatherThanMoved() {
        for (String field : List.of(
                "day':'29.02.%d",
                "at':'%d-02-29 09:40", "old':'%d-02-29T09:40:01Z", "old':'%d-02-29 09:40:01+01", "oldDay':'29.02.%d")) {
            assertThat(read(Calendrical.class, "{'" + field.replace("%d", "2028") + "'}")
                            .getOrThrow()
                            .toString())
                    .containsPattern("2028-02-29|Feb 2[89]");
            assertThat(issue(read(Calendrical.class, "{'" + field.replace("%d", "2026") + "'}")))
                    .endsWith(": is a date or time that does not exist");
        }
    }

    @Test
    void anInstantMayLackItsSeconds() {
        for (String text : List.of("2026-03-04T09:40Z", "2026-03-04T10:40+01:00", "2026-03-04 08:40-0100")) {
            assertThat(read(Plain.class, "{'at':'" + text + "'}").getOrThrow().at())
                    .isEqualTo("2026-03-04T09:40:00Z");
        }
    }

    @Test
    void whatIsWrittenAsNumbersComesBack() {
        assertThat(roundTrip(Millis.class, new Millis(AT))).isEqualTo("{'at':1772617201123}");
        assertThat(roundTrip(Seconds.class, new Seconds(AT))).isEqualTo("{'at':1772617201.123000000}");
        assertThat(roundTrip(Seconds.class, new Seconds(Instant.parse("+20000-01-01T00:00:00Z"))))
                .contains(".000000000");
        assertThat(roundTrip(
                        Others.class,
                        new Others(
                                Duration.ofMillis(1500),
                                LocalDateTime.ofInstant(AT, ZoneOffset.UTC),
                                LocalDate.of(1970, 1, 3),
                                AT)))
                .isEqualTo("{'took':1500,'local':[2026,3,4,9,40,1,123],'day':2}");
    }

    @Test
    void millisecondsThatLookLikeSecondsAreWrittenOnlyWhereTheUnitIsSaid() {
        Instant early = Instant.ofEpochMilli(1_772_617_201);
        assertThat(issue(write(Millis.class, new Millis(early)))).contains("READ_DATE_TIMESTAMPS_AS_NANOSECONDS");
        assertThat(roundTrip(SaidMillis.class, new SaidMillis(early))).isEqualTo("{'at':1772617201}");
    }

    @Test
    void aLenientSchemaReadsJacksonsNumbersButNoBareWholeOne() {
        Schema<Jacksons> lenient = Schema.of(Jacksons.class).lenient();
        String body = "{'at':1772617201.123,'day':[2026,3,4],'local':[2026,3,4,9,40],'took':1.5}";
        assertThat(lenient.decode(message(body).build()))
                .isEqualTo(Result.ok(new Jacksons(
                        AT, LocalDate.of(2026, 3, 4), LocalDateTime.of(2026, 3, 4, 9, 40), Duration.ofMillis(1500))));
        assertThat(issue(read(Jacksons.class, body))).startsWith("at: must be ISO-8601 text");
        Schema<Plain> plain = Schema.of(Plain.class).lenient();
        assertThat(issue(plain.decode(message("{'at':1772617201}").build()))).contains("seconds or milliseconds");
        assertThat(issue(plain.decode(message("{'at':1772617201123.0}").build())))
                .contains("milliseconds");
        assertThat(issue(plain.decode(message("{'at':'2026-03-04T09:40:01'}").build())))
                .contains("with an offset");
    }
}
