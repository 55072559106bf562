package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HandlerThreadsTest {
    private final BlockingQueue<String> happened = new LinkedBlockingQueue<>();

    @Test
    void aTaskThatAnExecutorQueuedAndThenRefusedNeverRuns() throws InterruptedException {
        BlockingQueue<Runnable> queued = new LinkedBlockingQueue<>();
        HandlerThreads threads = new HandlerThreads(task -> {
            queued.add(task);
            throw new OutOfMemoryError("unable to create native thread");
        });

        threads.start(() -> happened.add("ran"), thrown -> happened.add("refused"));

        assertThat(happened.take()).isEqualTo("refused");
        queued.take().run();
        assertThat(happened).isEmpty();
    }

    @Test
    void knowsItsOwnThreadsFromAnotherWorkers() throws InterruptedException {
        HandlerThreads threads = new HandlerThreads(null);
        HandlerThreads others = new HandlerThreads(null);

        threads.start(() -> happened.add(threads.isInUsersCode() + " " + others.isInUsersCode()), thrown -> {});

        assertThat(happened.take()).isEqualTo("true false");
        assertThat(threads.isInUsersCode()).isFalse();
    }
}
