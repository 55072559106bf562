package io.github.amqpcontract.worker.settle;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.settle.Decision.Action;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettlePolicyTest {
    private static final HandlerError ERROR = ((Result.Err<Void, HandlerError>) Handler.retry("no")).error();
    private static final AttemptOutcome.Failure RETRYABLE =
            new AttemptOutcome.Failure(FailureKind.RETRYABLE, ERROR, false);
    private static final DeliveryLimit TWENTY = new DeliveryLimit(20);

    private static SettlePolicy policy(Retry retry) {
        return new SettlePolicy(Queue.quorum("q").retry(retry).deadLetterQueue(), TWENTY, false);
    }

    private static DeliveryHistory attempt(int attempt, boolean keepsPlace) {
        return new DeliveryHistory(attempt, 0, 0, keepsPlace, false);
    }

    @Test
    void aSuccessIsAckedAfterItsReplyIfItHasOne() {
        AttemptOutcome answered =
                new AttemptOutcome(null, Encoded.builder("", "").build());

        assertThat(policy(Retry.none()).afterSuccess(AttemptOutcome.HANDLED).action())
                .isEqualTo(Action.ACK);
        assertThat(policy(Retry.none()).afterSuccess(answered).action()).isEqualTo(Action.REPLY);
    }

    @ParameterizedTest
    @CsvSource({
        "RETRYABLE, 3, false, RETRY_AFTER_WAIT",
        "RETRYABLE, 3, true, RETRY_IN_PLACE",
        "RETRYABLE, 4, false, DEAD_LETTER",
        "RETRYABLE, 4, true, DEAD_LETTER",
        "POSTPONED, 4, false, POSTPONE",
        "REJECTED, 1, false, DEAD_LETTER",
        "DEFECT, 1, false, DEAD_LETTER",
        "INVALID, 1, false, DEAD_LETTER",
        "UNMATCHED, 1, false, DEAD_LETTER",
    })
    void followsFromTheOutcomeAndTheAttempt(FailureKind kind, int attempt, boolean keepsPlace, Action expected) {
        var failure = new AttemptOutcome.Failure(kind, ERROR, false);

        assertThat(policy(Retry.ttlBackoff())
                        .afterFailure(failure, attempt(attempt, keepsPlace), 0.5)
                        .action())
                .isEqualTo(expected);
    }

    @Test
    void followsTheQueuesPolicy() {
        assertThat(Stream.of(
                                policy(Retry.none()),
                                policy(Retry.immediateRequeue()),
                                new SettlePolicy(Queue.quorum("q").dropPoison(), TWENTY, false))
                        .map(policy -> policy.afterFailure(RETRYABLE, attempt(1, false), 0.5)
                                .action()))
                .containsExactly(Action.DEAD_LETTER, Action.RETRY_AT_BACK, Action.REJECT);
    }

    @ParameterizedTest
    @CsvSource({"9, REQUEUE", "10, RETRY_AT_BACK"})
    void requeuesUseHalfTheDeliveryLimitAtMost(int returns, Action expected) {
        var shared = new SettlePolicy(
                Queue.quorum("q").retry(Retry.immediateRequeue().maxRetries(30)).deadLetterQueue(), TWENTY, true);
        var history = new DeliveryHistory(shared.firstAttempt(0, returns), returns, 0, false, false);

        assertThat(shared.afterFailure(RETRYABLE, history, 0.5).action()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"0, false, POSTPONE", "7, false, POSTPONE", "0, true, RENEW", "8, false, DEAD_LETTER"})
    void aHandlerThatRunsOutOfMemoryIsPostponedForAWhile(int postponements, boolean makesWay, Action expected) {
        var failure = new AttemptOutcome.Failure(FailureKind.DEFECT, ERROR, true);
        var history = new DeliveryHistory(1, 0, postponements, false, makesWay);

        assertThat(policy(Retry.none()).afterFailure(failure, history, 0.5).action())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "DEAD_LETTER, CONFIRMED, ACK",
        "DEAD_LETTER, QUEUE_FULL, PUBLISH_AGAIN",
        "DEAD_LETTER, IMPOSSIBLE, REJECT",
        "RETRY_AFTER_WAIT, FAILED, PUBLISH_AGAIN",
        "RETRY_AT_BACK, QUEUE_FULL, RETRY_IN_PLACE",
        "REPLY, FAILED, ACK",
        "RENEW, IMPOSSIBLE, POSTPONE",
    })
    void anOriginalIsAckedOnlyOnceItsCopyIsPlaced(Action published, PublishResult result, Action expected) {
        assertThat(policy(Retry.none())
                        .afterPublish(Decision.now(published), result, 0, 0.5)
                        .action())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 500", "1, 0.999, 1499", "3, 0.5, 4000", "6, 0, 15000", "6, 0.999, 30000"})
    void jitterSpreadsTheDelayUpToItsMaximum(int attempt, double chance, long millis) {
        assertThat(policy(Retry.ttlBackoff().maxRetries(9))
                        .afterFailure(RETRYABLE, attempt(attempt, false), chance)
                        .delay())
                .isEqualTo(ofMillis(millis));
    }

    @Test
    void addsUpTheLongestWait() {
        assertThat(SettlePolicy.longestWait(Retry.none())).isZero();
        assertThat(SettlePolicy.longestWait(Retry.ttlBackoff())).isEqualTo(ofMillis(10_500));
        assertThat(SettlePolicy.longestWait(Retry.ttlBackoff().jitter(false).maxRetries(1_000_005)))
                .isEqualTo(ofSeconds(31 + 30_000_000));
    }

    @Test
    void onlyAQuorumQueueWithAFiniteLimitHasOne() {
        assertThat(DeliveryLimit.of(Queue.classic("q"))).isEqualTo(DeliveryLimit.NONE);
        assertThat(DeliveryLimit.of(Queue.quorum("q").deliveryLimit(-1))).isEqualTo(DeliveryLimit.NONE);
        assertThat(DeliveryLimit.of(Queue.quorum("q").deliveryLimit(7))).isEqualTo(new DeliveryLimit(7));
        assertThat(DeliveryLimit.of(Queue.quorum("q"))).isEqualTo(new DeliveryLimit(20));
    }
}
