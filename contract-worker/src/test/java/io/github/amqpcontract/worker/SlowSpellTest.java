package io.github.amqpcontract.worker;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlowSpellTest {
    private final SlowSpell spell = new SlowSpell();

    @Test
    void onlyASuccessBetweenTwoTimeoutsOfOneSpellBlamesTheMessage() {
        spell.succeeded();
        assertThat(timeOutAt(0)).isFalse();
        assertThat(timeOutAt(10)).isFalse();

        spell.succeeded();
        assertThat(timeOutAt(20)).isTrue();
        assertThat(timeOutAt(30)).isFalse();

        spell.succeeded();
        assertThat(timeOutAt(600)).isFalse();
    }

    @Test
    void nothingButTimeoutsCostsOneAttemptAnHour() {
        assertThat(IntStream.rangeClosed(0, 800)
                        .map(step -> step * 10)
                        .filter(second -> timeOutAt(second) || spell.losePatience(SECONDS.toNanos(second))))
                .containsExactly(3600, 7200);
    }

    private boolean timeOutAt(int second) {
        return spell.timedOut(SECONDS.toNanos(second - 5L), SECONDS.toNanos(second));
    }
}
