package io.github.amqpcontract.client.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TaskTimerTest {
    private final LimitedThreads threads = new LimitedThreads();
    private final TaskTimer timer = new TaskTimer(threads);
    private final CompletableFuture<String> ran = new CompletableFuture<>();

    @Test
    void theFirstCallerWaitsUntilAThreadCanStartAndKeepsItsInterrupt() throws Exception {
        threads.atLimit = true;
        Threads.BACKGROUND.execute(() -> {
            threads.awaitRefusals(3);
            threads.atLimit = false;
        });

        Thread.currentThread().interrupt();
        timer.after(0, () -> ran.complete("ran"));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(ran.get()).isEqualTo("ran");
    }

    @Test
    void needsNoNewThreadWhileATaskIsPendingNotEvenAfterAnError() throws Exception {
        Future<?> pending = timer.after(Long.MAX_VALUE, () -> {});
        threads.atLimit = true;

        timer.after(0, () -> {
            throw new OutOfMemoryError();
        });
        timer.after(1, () -> ran.complete("ran"));

        assertThat(ran.get()).isEqualTo("ran");
        assertThat(threads.refused).hasValue(0);
        pending.cancel(false);
    }
}
