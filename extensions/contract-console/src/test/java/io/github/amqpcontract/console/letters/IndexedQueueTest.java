package io.github.amqpcontract.console.letters;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class IndexedQueueTest {
    @Test
    void lettersThatComeAfterAPurgeDoNotHideIt() {
        IndexedQueue queue = new IndexedQueue("failed");
        long beforeThePass = System.nanoTime() - 1;
        queue.started();
        queue.ended(5, 0, null);

        queue.counted(0, beforeThePass);
        assertThat(changes(queue)).containsExactly(0L, 0L);
        queue.counted(0, System.nanoTime());
        assertThat(changes(queue)).containsExactly(5L, 0L);
        queue.counted(5, System.nanoTime());
        assertThat(changes(queue)).containsExactly(5L, 5L);
    }

    private static List<Long> changes(IndexedQueue queue) {
        return List.of(queue.view(true).left(), queue.view(true).unread());
    }
}
