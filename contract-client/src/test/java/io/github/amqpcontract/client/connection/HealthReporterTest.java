package io.github.amqpcontract.client.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HealthReporterTest {
    @Test
    void tellsEachChangeOnceAndInOrderPastAListenerThatBlocksAndThrows() throws InterruptedException {
        AtomicReference<State> state = new AtomicReference<>(State.RUNNING);
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        BlockingQueue<State> heard = new LinkedBlockingQueue<>();
        Consumer<Health> rude = health -> {
            release.join();
            throw new AssertionError("rude");
        };
        HealthReporter reporter = new HealthReporter(
                () -> Health.of(state.get(), null), List.of(rude, health -> heard.add(health.state())));

        reporter.start();
        for (State next : List.of(State.RUNNING, State.RECOVERING, State.RECOVERING, State.CLOSED)) {
            state.set(next);
            reporter.changed();
        }
        release.complete(true);

        assertThat(List.of(heard.take(), heard.take(), heard.take()))
                .containsExactly(State.RUNNING, State.RECOVERING, State.CLOSED);
    }
}
