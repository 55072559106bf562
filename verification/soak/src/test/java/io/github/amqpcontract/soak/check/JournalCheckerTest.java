package io.github.amqpcontract.soak.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these journals a semicolon ends a line. One fault explains two repeats on the queue q, and s is a stream. */
class JournalCheckerTest {
    private static final String ONE_CONFIRMED = "sent 1 q - 10;ok 1 5;";
    private static final String TWO_OF_ONE_KEY = "sent 1 q k 10;ok 1 5;sent 2 q k 20;ok 2 5;";

    @TempDir
    Path folder;

    @Test
    void explainedRepeatsIntendedDeadLettersAndAmbiguousPublishesAreCountedAndPass() throws IOException {
        SoakOutcome outcome = check(
                ONE_CONFIRMED + "may-die 2 rejected;sent 2 q - 10;ok 2 1000;"
                        + "sent 3 q - 10;ambiguous 3 9;sent 4 q - 10;unsent 4 9;",
                "handled 1 - 20;fault 21 25;handled 1 - 30;dead 2 rejected;");

        assertThat(outcome.violations()).isEmpty();
        assertThat(List.of(
                        outcome.confirmed(),
                        outcome.ambiguous(),
                        outcome.lost(),
                        outcome.repeated(),
                        outcome.healthyDead()))
                .containsExactly(2L, 1L, 0L, 1L, 0L);
    }

    @ParameterizedTest
    @CsvSource({
        "sent 1 q - 0;ok 1 5;,              '',                             1, confirmed and then lost",
        "sent 1 q - 0;ok 1 5;,              handled 1 - 9,                  1, confirmed and then lost",
        "sent 1 q - 0;ok 1 5;,              began 1;,                       1, confirmed and then lost",
        "sent 1 s - 0;ok 1 5;,              handled 1 a 9;,                 1, confirmed and then lost",
        "sent 1 q - 0;ok 1 5;,              dead 1 -;,                      1, no reason",
        "sent 1 q - 0;ok 1 5;,              early 1;handled 1 - 9;,         0, before they were due",
        "sent 1 q - 0;ok 1 1001;,           handled 1 - 9;,                 0, over 1000 ms",
        "sent 1 q - 0;wrong-reply 1 5;,     handled 1 - 9;,                 0, wrong reply",
        "sent 1 q - 0;,                     handled 1 - 9;,                 0, never returned",
        "sent 1 q - 0;unsent 1 5;,          handled 1 - 9;,                 0, certainly not delivered",
        "sent 1 q - 0;ok 1 5;,              handled 1 - 9;handled 2 - 9;,   0, never published",
        "sent 1 q - 0;unsent 1 5;,          '',                             0, shows nothing"
    })
    void aBrokenPromiseIsNamed(String published, String consumed, int lost, String violation) throws IOException {
        SoakOutcome outcome = check(published, consumed);

        assertThat(outcome.lost()).isEqualTo(lost);
        assertThat(outcome.violations()).anySatisfy(text -> assertThat(text).contains(violation));
    }

    @ParameterizedTest
    @CsvSource({
        "dead 1 broker:delivery_limit;",
        "dead 1 defect;",
        "handled 1 - 20;fault 21 25;dead 1 broker:delivery_limit;",
        "may-die 1 rejected;dead 1 broker:delivery_limit;"
    })
    void aDeadLetterThatItsHandlerDidNotAskForFails(String consumed) throws IOException {
        SoakOutcome outcome = check(ONE_CONFIRMED, consumed);

        assertThat(outcome.healthyDead()).isOne();
        assertThat(outcome.violations()).singleElement().asString().contains("though healthy");
    }

    @ParameterizedTest
    @CsvSource({
        "may-die 1 crashed;dead 1 crashed;,               0, 0",
        "may-die 1 crashed;dead 1 broker:delivery_limit;, 0, 1",
        "may-die 1 crashed;,                              1, 0",
        "dead 1 crashed;,                                 0, 1",
        "dead 1 broker:delivery_limit;,                   0, 1"
    })
    void aKillerMustDieAsCrashedAndNoOtherJobMayHoweverManyCrashesItMet(String end, int lost, int healthyDead)
            throws IOException {
        SoakOutcome outcome = check(ONE_CONFIRMED, "began 1;fault 20 30;".repeat(21) + end);

        assertThat(outcome.lost()).isEqualTo(lost);
        assertThat(outcome.healthyDead()).isEqualTo(healthyDead);
        assertThat(outcome.violations()).hasSize(lost + healthyDead);
    }

    @ParameterizedTest
    @CsvSource({
        "'',                      1, false",
        "fault 1 9;,              1, false",
        "fault 31 40;,            1, false",
        "fault 1 11;,             1, true",
        "fault 21 25;,            2, true",
        "fault 21 25;,            3, false",
        "fault 21 25;fault 1 9;,  3, false",
        "fault 21 25;fault 26 40;, 4, true"
    })
    void aFaultExplainsOnlySoManyRepeatsOfJobsThatItMet(String faults, int repeats, boolean passes) throws IOException {
        SoakOutcome outcome = check(ONE_CONFIRMED, faults + "handled 1 - 20;" + "handled 1 - 30;".repeat(repeats));

        assertThat(outcome.repeated()).isEqualTo(repeats);
        assertThat(outcome.violations()).hasSize(passes ? 0 : 1).allMatch(text -> text.contains("faults explain"));
    }

    @Test
    void aSecondDeadLetterIsARepeat() throws IOException {
        assertThat(check(ONE_CONFIRMED, "may-die 1 rejected;dead 1 rejected;dead 1 rejected;")
                        .violations())
                .singleElement()
                .asString()
                .contains("faults explain");
    }

    @Test
    void twoReadersOfAStreamRepeatNothing() throws IOException {
        SoakOutcome outcome = check("sent 1 s k 10;ok 1 5;", "handled 1 a 20;handled 1 b 21;");

        assertThat(outcome.repeated()).isZero();
        assertThat(outcome.violations()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        TWO_OF_ONE_KEY + ", handled 1 - 30;handled 2 - 40;,                            true",
        TWO_OF_ONE_KEY + ", handled 1 - 40;handled 2 - 30;,                            false",
        TWO_OF_ONE_KEY + ", handled 1 - 30;handled 2 - 40;fault 41 45;handled 1 - 50;, true",
        "sent 1 q k 10;ok 1 5;sent 2 q j 20;ok 2 5;,        handled 1 - 40;handled 2 - 30;, true",
        "sent 1 q - 10;ok 1 5;sent 2 q - 20;ok 2 5;,        handled 1 - 40;handled 2 - 30;, true",
        "sent 1 q k 10;ambiguous 1 5;sent 2 q k 20;ok 2 5;, handled 1 - 40;handled 2 - 30;, true",
        "sent 1 s k 1;ok 1 5;sent 2 s k 2;ok 2 5;, handled 1 a 3;handled 2 a 4;handled 1 b 5;handled 2 b 6;, true",
        "sent 1 s k 1;ok 1 5;sent 2 s k 2;ok 2 5;, handled 1 a 3;handled 2 a 4;handled 1 b 6;handled 2 b 5;, false"
    })
    void confirmedJobsOfOneKeyMustFirstRunInOrder(String published, String consumed, boolean passes)
            throws IOException {
        assertThat(check(published, consumed).violations())
                .hasSize(passes ? 0 : 1)
                .allMatch(text -> text.contains("before an earlier job"));
    }

    private SoakOutcome check(String published, String consumed) throws IOException {
        Files.writeString(folder.resolve("queues.journal"), "queue q 2 -\nqueue s 1 a b\n");
        Files.writeString(folder.resolve("publisher.journal"), published.replace(';', '\n'));
        Files.writeString(folder.resolve("worker.journal"), consumed.replace(';', '\n'));
        return JournalChecker.check(folder, Duration.ofSeconds(1));
    }

    @Test
    void theCheckersUseTheJdkAlone() throws IOException {
        try (var sources = Files.list(Path.of("src/main/java/io/github/amqpcontract/soak/check"))) {
            for (Path source : sources.toList()) {
                assertThat(Files.readAllLines(source))
                        .filteredOn(line -> line.startsWith("import "))
                        .allMatch(
                                line -> line.matches(
                                        "import (static )?(java|org\\.jspecify|io\\.github\\.amqpcontract\\.soak\\.check)\\..*"));
            }
        }
    }
}
