package io.github.amqpcontract.client.connection;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
    @ParameterizedTest
    @CsvSource({"1, 0, 50", "1, 1, 100", "3, 0.5, 300", "6, 1, 2000", "2147483647, 0, 1000"})
    void doublesUpToItsMaximumAndSpreadsOverTheUpperHalf(int failures, double random, long millis) {
        assertThat(Backoff.DEFAULT.after(failures, random)).isEqualTo(ofMillis(millis));
    }
}
