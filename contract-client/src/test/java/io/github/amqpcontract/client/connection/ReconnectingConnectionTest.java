package io.github.amqpcontract.client.connection;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each attempt ends in the hook, before any socket is opened. */
@Timeout(60)
class ReconnectingConnectionTest {
    private final AtomicInteger attempts = new AtomicInteger();
    private final Runnable user = attempts::get;

    @Test
    void goesOnAfterAnErrorAndStopsWaitingAtARefusal() {
        ReconnectingConnection connection = connection(attempt -> {
            if (attempt < 4) {
                throw new OutOfMemoryError();
            }
            throw new IllegalArgumentException("a bad setting");
        });

        assertThatThrownBy(() -> connection.acquire(user, Deadline.in(ofMinutes(10))))
                .hasMessageContaining("a bad setting");
        assertThat(attempts).hasValueGreaterThanOrEqualTo(4);
    }

    @Test
    void aUserWhoComesAfterTheLastHasLeftGetsNewAttempts() {
        ReconnectingConnection connection = connection(attempt -> {
            throw new IllegalArgumentException("refused");
        });

        for (int users = 1; users <= 50; users++) {
            assertThatThrownBy(() -> connection.acquire(user, Deadline.in(ofMinutes(10))))
                    .hasMessageContaining("refused");
            assertThat(attempts).hasValueGreaterThanOrEqualTo(users);
        }
    }

    @Test
    void anInterruptEndsTheWaitAndStaysSet() {
        ReconnectingConnection connection = connection(attempt -> {
            throw new IllegalStateException("down");
        });

        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> connection.acquire(user, Deadline.in(ofMinutes(10))))
                .isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    private ReconnectingConnection connection(IntConsumer failing) {
        return new ReconnectingConnection(
                new ConnectionOpener(
                        List.of(BrokerAddress.parse("amqp://127.0.0.1").getOrThrow()),
                        "test",
                        ofSeconds(5),
                        ofSeconds(30),
                        new Backoff(ofMillis(1), ofMillis(2)),
                        null,
                        factory -> failing.accept(attempts.incrementAndGet())),
                "test");
    }
}
