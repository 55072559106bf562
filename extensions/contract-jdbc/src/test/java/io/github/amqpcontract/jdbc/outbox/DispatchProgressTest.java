package io.github.amqpcontract.jdbc.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DispatchProgressTest {
    private final AtomicLong clock = new AtomicLong(Long.MAX_VALUE - 1);
    private final DispatchProgress progress = new DispatchProgress(clock::get, Duration.ofSeconds(60));

    @Test
    void aStepIsStuckOnlyWhileItLastsPastThePatience() {
        progress.waitingFor("the database to claim rows");
        pass(4);
        assertThat(progress.loopTrouble()).isEmpty();

        pass(3);
        assertThat(progress.loopTrouble()).contains("the dispatcher has waited 7 s for the database to claim rows");

        progress.idle();
        pass(600);
        assertThat(progress.loopTrouble()).isEmpty();
    }

    @Test
    void aFailedRoundShowsUntilOneSucceedsAndIsNewsOnce() {
        assertThat(progress.roundFailed("refused")).isTrue();
        assertThat(progress.roundFailed("refused again")).isFalse();
        assertThat(progress.loopTrouble()).contains("refused again");

        assertThat(progress.roundSucceeded()).isTrue();
        assertThat(progress.roundSucceeded()).isFalse();
        assertThat(progress.loopTrouble()).isEmpty();
    }

    @Test
    void publishesThatKeepFailingShowUntilOneIsConfirmed() {
        progress.publishFailed("NACKED");
        pass(6);
        assertThat(progress.publishTrouble()).as("after a single failure").isEmpty();

        progress.publishFailed("TIMEOUT");
        assertThat(progress.publishTrouble()).contains("every publish fails: TIMEOUT");

        progress.published();
        progress.publishFailed("NACKED");
        assertThat(progress.publishTrouble()).isEmpty();
    }

    @Test
    void failuresAreForgottenOnceTheirRowsMustHaveGoneElsewhere() {
        progress.publishFailed("NACKED");
        pass(6);
        progress.publishFailed("NACKED");
        pass(64);
        assertThat(progress.publishTrouble()).isPresent();

        pass(1);
        assertThat(progress.publishTrouble()).isEmpty();
    }

    private void pass(int seconds) {
        clock.addAndGet(Duration.ofSeconds(seconds).toNanos());
    }
}
