package io.github.amqpcontract.worker.settle;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrashPolicyTest {
    @ParameterizedTest
    @CsvSource({
        // limit, returns, crashes, whether the last was alone
        "10000, 500, 0, false, NOTED",
        "10000, 3, 1, false, SUSPECT",
        "10000, 4, 2, false, ALONE",
        "10000, 11, 9, true, ALONE",
        "10000, 12, 10, true, CONDEMNED",
        "20, 10, 8, true, ALONE",
        "20, 11, 9, true, CONDEMNED",
        "20, 18, 0, false, ALONE",
        "20, 19, 1, false, ALONE",
        "20, 19, 1, true, CONDEMNED",
        "20, 21, 1, true, SUSPECT",
        "2, 1, 0, false, ALONE",
        "2, 2, 1, true, CONDEMNED",
    })
    void theEvidenceThatItTakesShrinksWithWhatIsLeftOfTheLimit(
            int limit, int returns, int crashes, boolean alone, Caution expected) {
        assertThat(new CrashPolicy(new DeliveryLimit(limit), true).withNotes(new CrashTally(crashes, alone), returns))
                .isEqualTo(expected);
    }

    @Test
    void oneReturnIsWatchedOnlyOnAClassicQueueOrUnderATinyLimit() {
        assertThat(new CrashPolicy(new DeliveryLimit(20), true).watches(1)).isFalse();
        assertThat(new CrashPolicy(new DeliveryLimit(20), true).watches(2)).isTrue();
        assertThat(new CrashPolicy(new DeliveryLimit(3), true).watches(1)).isTrue();
        assertThat(new CrashPolicy(DeliveryLimit.NONE, false).watches(1)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"10000, 20", "20, 18", "4, 3", "1, 1"})
    void withNoNotesTheFirstInLineIsBlamedBeforeTheLimitTakesThemAll(int limit, int returns) {
        var policy = new CrashPolicy(new DeliveryLimit(limit), true);

        assertThat(policy.blamesFirstInLine(returns - 1)).isFalse();
        assertThat(policy.blamesFirstInLine(returns)).isTrue();
    }
}
