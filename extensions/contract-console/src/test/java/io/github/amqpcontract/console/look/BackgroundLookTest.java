package io.github.amqpcontract.console.look;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Result;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BackgroundLookTest {
    private final AtomicLong nanos = new AtomicLong();
    private final Semaphore answers = new Semaphore(1);

    @Test
    void showsNeitherAnOldAnswerNorOneWhoseSuccessorHangs() {
        try (BackgroundLook<String> look = new BackgroundLook<>(Duration.ofSeconds(5), this::answer, nanos::get)) {
            await().until(() -> "fine".equals(look.ask().value()));

            nanos.addAndGet(Duration.ofHours(1).toNanos());
            assertThat(look.ask()).isEqualTo(new Look<String>(null, null));
            nanos.addAndGet(Duration.ofMinutes(1).toNanos());
            assertThat(look.ask().problem()).startsWith("No answer");

            answers.release();
            await().until(() -> "fine".equals(look.ask().value()));
        }
    }

    private Result<String, ?> answer() {
        answers.acquireUninterruptibly();
        return Result.ok("fine");
    }
}
