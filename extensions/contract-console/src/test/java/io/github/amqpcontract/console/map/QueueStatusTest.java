package io.github.amqpcontract.console.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueStatusTest {
    private static final MappedQueue QUEUE =
            new MappedQueue("q", List.of("q"), List.of("wait"), List.of("dead"), List.of("stranded"), true, true);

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
