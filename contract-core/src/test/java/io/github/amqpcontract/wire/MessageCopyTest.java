package io.github.amqpcontract.wire;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MessageCopyTest {
    private static final int FRAME = 128 << 10;
    private static final Queue QUEUE =
            Queue.quorum("q").retry(Retry.ttlBackoff()).deadLetterQueue();
    private static final Encoded RECEIVED = Encoded.builder("orders", "order.placed")
            .header("mine", 7)
            .header("CC", List.of("other"))
            .header("x-delivery-count", 2)
            .userId("ann")
            .expiration(ofSeconds(1))
            .build();

    private static MessageCopy.Failure failure(int attempt, long now) {
        return new MessageCopy.Failure(attempt, "exhausted", "down", now, now);
    }

    @Test
    void aRetryWaitsInTheQueueOfItsDelayAndRemembersWhereItCameFrom() {
        Encoded retry = MessageCopy.retry(RECEIVED, QUEUE, failure(2, 5), ofMillis(2_345), FRAME);

        assertThat(retry.exchange()).isEmpty();
        assertThat(retry.routingKey()).isEqualTo("q-wait-2000ms");
        assertThat(retry.expiration()).contains(ofMillis(2_345));
        assertThat(retry.headers())
                .isEqualTo(Map.of(
                        "mine",
                        7,
                        "x-retry-count",
                        2,
                        "x-last-error",
                        "down",
                        "x-first-failure-timestamp",
                        5L,
                        "x-original-exchange",
                        "orders",
                        "x-original-routing-key",
                        "order.placed",
                        "x-amqp-contract-original-cc",
                        List.of("other"),
                        "x-original-user-id",
                        "ann"));
    }

    @Test
    void anImmediateRetryGoesToItsQueueAndNeverExpires() {
        Encoded retry =
                MessageCopy.retry(RECEIVED, QUEUE.retry(Retry.immediateRequeue()), failure(1, 5), Duration.ZERO, FRAME);

        assertThat(retry.routingKey()).isEqualTo("q");
        assertThat(retry.expiration()).isEmpty();
    }

    @Test
    void aLetterThatIsMovedBackStartsANewHistory() {
        Encoded retried = toQueue(MessageCopy.retry(RECEIVED, QUEUE, failure(3, 5), ofSeconds(1), FRAME));
        Encoded movedBack = toQueue(MessageCopy.deadLetter(retried, QUEUE, failure(4, 6), FRAME));

        assertThat(History.retries(retried)).isEqualTo(3);
        assertThat(History.retries(movedBack)).isZero();
        assertThat(MessageCopy.deadLetter(movedBack, QUEUE, failure(1, 7), FRAME)
                        .headers())
                .containsEntry("x-first-failure-timestamp", 7L)
                .containsEntry("x-original-routing-key", "order.placed")
                .doesNotContainKey("x-retry-count");
    }

    @Test
    void aLetterFromAStreamTellsItsOffsetAndHasNoReplay() {
        Encoded read = RECEIVED.toBuilder().header("x-stream-offset", 41L).build();

        Encoded letter = MessageCopy.deadLetter(read, Queue.stream("s").deadLetterQueue(), failure(1, 5), FRAME);

        assertThat(letter.headers()).containsEntry("x-failed-offset", 41L);
        assertThat(DeadLetter.of(letter).replay()).isEmpty();
    }

    @Test
    void aRenewalIsNoFailureAndOnlyItMarksASuspect() {
        Encoded renewed = MessageCopy.renewal(RECEIVED, QUEUE, 2, true, FRAME);

        assertThat(renewed.routingKey()).isEqualTo("q");
        assertThat(History.retries(renewed)).isEqualTo(2);
        assertThat(History.firstKey(renewed)).isEqualTo("order.placed");
        assertThat(renewed.headers())
                .containsEntry("x-crash-suspect", true)
                .doesNotContainKeys("x-last-error", "x-first-failure-timestamp", "x-delivery-count");
        assertThat(MessageCopy.renewal(renewed, QUEUE, 0, false, FRAME).headers())
                .doesNotContainKeys("x-crash-suspect", "x-retry-count");
        assertThat(MessageCopy.deadLetter(renewed, QUEUE, failure(3, 5), FRAME).headers())
                .doesNotContainKey("x-crash-suspect");
    }

    private static Encoded toQueue(Encoded message) {
        return message.toBuilder().to("", "q").build();
    }
}
