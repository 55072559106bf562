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

class JournalCheckerTest {
    @TempDir
    Path folder;

    @Test
    void repeatsDeadLettersAndAmbiguousPublishesAreCountedAndPass() throws IOException {
        SoakOutcome tally = check(
                "sent 1;ok 1 5;sent 2;ok 2 1000;sent 3;ambiguous 3 9;sent 4;unsent 4 9;",
                "handled 1;handled 1;dead 2 rejected;");

        assertThat(tally.violations()).isEmpty();
        assertThat(List.of(tally.confirmed(), tally.ambiguous(), tally.lost(), tally.repeated()))
                .containsExactly(2L, 1L, 0L, 1L);
    }

    @ParameterizedTest
    @CsvSource({
        "sent 1;ok 1 5;,                   '',                   1, confirmed and then lost",
        "sent 1;ok 1 5;,                   handled 1,            1, confirmed and then lost",
        "sent 1;ok 1 5;,                   dead 1 -;,            1, no reason",
        "sent 1;ok 1 1001;,                handled 1;,           0, over 1000 ms",
        "sent 1;ok 1 5;sent 2;,            handled 1;,           0, never returned",
        "sent 1;ok 1 5;sent 2;unsent 2 5;, handled 1;handled 2;, 0, certainly not delivered",
        "sent 1;ok 1 5;,                   handled 1;handled 2;, 0, never published",
        "sent 1;unsent 1 5;,               '',                   0, shows nothing"
    })
    void aBrokenPromiseIsNamed(String published, String consumed, int lost, String violation) throws IOException {
        SoakOutcome tally = check(published, consumed);

        assertThat(tally.lost()).isEqualTo(lost);
        assertThat(tally.violations()).anySatisfy(text -> assertThat(text).contains(violation));
    }

    @Test
    void theCheckerUsesTheJdkAlone() throws IOException {
        for (String source : List.of("Checker.java", "Auditor.java", "Tally.java")) {
            assertThat(Files.readAllLines(Path.of("src/main/java/io/github/amqpcontract/soak/check", source)))
                    .filteredOn(line -> line.startsWith("import "))
                    .isNotEmpty()
                    .allMatch(line -> line.startsWith("import java."));
        }
    }

    private SoakOutcome check(String published, String consumed) throws IOException {
        Files.writeString(folder.resolve("publisher.journal"), published.replace(';', '\n'));
        Files.writeString(folder.resolve("worker.journal"), consumed.replace(';', '\n'));
        return JournalChecker.check(folder, Duration.ofSeconds(1));
    }
}
