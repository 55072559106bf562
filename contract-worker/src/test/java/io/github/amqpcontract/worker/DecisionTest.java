package io.github.amqpcontract.worker;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecisionTest {
    private static final HandlerError RETRYABLE = new HandlerError(HandlerError.Kind.RETRYABLE, "no", null);

    private static Queue queue(Retry retry) {
        return Queue.quorum("q").retry(retry).deadLetterQueue();
    }

    @ParameterizedTest
    @CsvSource({
        ", 9, false, ACK",
        "RETRYABLE, 3, false, WAIT",
        "RETRYABLE, 3, true, HOLD",
        "RETRYABLE, 4, false, DEAD_LETTER",
        "RETRYABLE, 4, true, DEAD_LETTER",
        "POSTPONED, 4, false, POSTPONE",
        "REJECTED, 1, false, DEAD_LETTER",
        "DEFECT, 1, false, DEAD_LETTER",
        "INVALID, 1, false, DEAD_LETTER",
        "UNMATCHED, 1, false, DEAD_LETTER",
    })
    void followsFromTheOutcomeAndTheAttempt(
            HandlerError.Kind kind, int attempt, boolean inPlace, Decision.Action expected) {
        HandlerError error = kind == null ? null : new HandlerError(kind, "why", null);

        assertThat(Decision.after(error, attempt, queue(Retry.ttlBackoff()), inPlace, 0.5)
                        .action())
                .isEqualTo(expected);
    }

    @Test
    void followsTheQueuesPolicy() {
        assertThat(Stream.of(
                                queue(Retry.none()),
                                queue(Retry.immediateRequeue()),
                                Queue.quorum("q").dropPoison())
                        .map(queue ->
                                Decision.after(RETRYABLE, 1, queue, false, 0.5).action()))
                .containsExactly(Decision.Action.DEAD_LETTER, Decision.Action.REQUEUE, Decision.Action.DROP);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 500", "1, 0.999, 1499", "3, 0.5, 4000", "6, 0, 15000", "6, 0.999, 30000"})
    void jitterSpreadsTheDelayUpToItsMaximum(int attempt, double chance, long millis) {
        assertThat(Decision.after(RETRYABLE, attempt, queue(Retry.ttlBackoff().maxRetries(9)), false, chance)
                        .delay())
                .isEqualTo(ofMillis(millis));
    }

    @Test
    void addsUpTheLongestWait() {
        assertThat(Decision.longestWait(Retry.none())).isZero();
        assertThat(Decision.longestWait(Retry.ttlBackoff())).isEqualTo(ofMillis(10_500));
        assertThat(Decision.longestWait(Retry.ttlBackoff().jitter(false).maxRetries(1_000_005)))
                .isEqualTo(ofSeconds(31 + 30_000_000));
    }
}
