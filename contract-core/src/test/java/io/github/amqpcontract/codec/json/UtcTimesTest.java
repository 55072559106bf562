package io.github.amqpcontract.codec.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UtcTimesTest {
    @Test
    void writesWhatTheJdkWrites() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            Instant time = Instant.ofEpochSecond(
                    random.nextLong(-70_000_000_000L, 260_000_000_000L),
                    random.nextInt(1000) * (long) Math.pow(10, random.nextInt(7)) * random.nextInt(2));
            assertThat(UtcTimes.format(time)).isEqualTo(time.toString());
        }
    }

    @Test
    void readsWhatWeWriteAndNothingThatTheJdkReadsDifferently() {
        Random random = new Random(1);
        String alphabet = "0123456789-:.TZ+ x";
        for (int i = 0; i < 20_000; i++) {
            Instant time = Instant.ofEpochSecond(
                    random.nextLong(-62_000_000_000L, 253_000_000_000L),
                    random.nextInt(1000) * (long) Math.pow(1000, random.nextInt(3)) * random.nextInt(2));
            assertThat(UtcTimes.parse(time.toString())).isEqualTo(time);

            StringBuilder edited = new StringBuilder(time.toString());
            int at = random.nextInt(edited.length());
            edited.replace(
                    at,
                    at + random.nextInt(2),
                    random.nextBoolean() ? "" : "" + alphabet.charAt(random.nextInt(alphabet.length())));
            Instant quick = UtcTimes.parse(edited.toString());
            if (quick != null) {
                assertThat(quick).isEqualTo(Instant.parse(edited));
            }
        }
    }
}
