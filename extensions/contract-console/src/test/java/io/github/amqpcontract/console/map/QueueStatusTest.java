package io.github.amqpcontract.console.map;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueStatusTest {
    private static final MappedQueue QUEUE =
            new MappedQueue("q", MappedQueue.Role.HANDLED, queue("q"), queue("wait"), queue("dead"), queue("stranded"));

    @Test
    void aQueueIsGrowingOnlyWhileItKeepsRising() {
        assertThat(status(Map.of("q", history(1, 0, 1, 2, 3, 4, 5, 6, 7, 8))).troubles())
                .containsExactly("growing");
        assertThat(status(Map.of("q", history(1, 0, 0, 0, 0, 0, 0, 0, 0, 90))).troubles())
                .isEmpty();
        assertThat(status(Map.of("q", history(1, 0, 20, 40, 60, 80, 70, 60, 50, 40)))
                        .troubles())
                .isEmpty();
    }

    @Test
    void strandedMessagesAreFlaggedAndDoNotCountAsWaiting() {
        QueueStatus status = status(Map.of("stranded", history(0, 7, 7)));

        assertThat(status.troubles()).containsExactly("stranded messages");
        assertThat(status.depth()).isZero();
    }

    @Test
    void deadLettersAreNewOnlyIfTheyCameWhileItWatched() {
        assertThat(status(Map.of("dead", history(0, 7, 7))).troubles()).isEmpty();
        assertThat(status(Map.of("dead", history(0, 7, 0, 1))).troubles()).containsExactly("new dead letters");
    }

    @Test
    void namesAMissingConsumerAndAMissingQueue() {
        QueueStatus status =
                status(Map.of("q", history(0, 3), "wait", history(0, 2), "dead", DepthHistory.refused("missing", 0)));

        assertThat(status.troubles()).containsExactly("dead-letter queue missing", "no consumer");
        assertThat(List.of(status.depth(), status.waiting())).containsExactly(3L, 2L);
    }

    @Test
    void aBacklogThatAConsumerNeverShrinksIsStuck() {
        assertThat(status(Map.of("q", history(1, 9, 9, 9, 9, 9, 9, 9, 9, 9, 10, 10)))
                        .troubles())
                .containsExactly("stuck");
        assertThat(status(Map.of("q", history(1, 9, 9, 9, 9, 8, 9, 9, 9, 9, 9, 9)))
                        .troubles())
                .isEmpty();
        assertThat(status(Map.of("q", history(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)))
                        .troubles())
                .isEmpty();
        assertThat(status(Map.of("q", history(1, 9, 9, 9))).troubles()).isEmpty();
    }

    @Test
    void aQueueThatMissesAnAnswerRaisesNoAlarmAndOneThatKeepsMissingIsUnknown() {
        DepthHistory slow = history(1, 4).silent().silent();
        QueueStatus silent = status(Map.of("q", slow.silent(), "dead", slow.silent()));

        assertThat(status(Map.of("q", slow, "dead", slow)).troubles()).isEmpty();
        assertThat(silent.troubles()).containsExactly("no answer", "dead-letter queue no answer");
        assertThat(silent.known()).isFalse();
        assertThat(silent.dead()).isNull();
    }

    private static List<Queue> queue(String name) {
        return List.of(Queue.quorum(name));
    }

    private static QueueStatus status(Map<String, DepthHistory> histories) {
        return QueueStatus.of(QUEUE, name -> histories.getOrDefault(name, DepthHistory.EMPTY));
    }

    private static DepthHistory history(int consumers, long... depths) {
        DepthHistory history = DepthHistory.EMPTY;
        for (long depth : depths) {
            history = history.with(new DepthHistory.DepthSample(depth, consumers, 0));
        }
        return history;
    }
}
