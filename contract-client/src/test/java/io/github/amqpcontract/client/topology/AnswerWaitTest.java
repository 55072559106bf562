package io.github.amqpcontract.client.topology;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.amqpcontract.client.connection.Deadline;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AnswerWaitTest {
    private final CompletableFuture<String> answer = new CompletableFuture<>();

    @AfterEach
    void endTheCalls() {
        answer.complete("late");
    }

    @Test
    void anAnswerMovesTheDeadlineOn() throws IOException {
        AnswerWait wait = new AnswerWait(Deadline.in(ofMillis(1)), ofMinutes(10));

        wait.answered();

        assertThat(wait.run(answer.completeOnTimeout("done", 100, TimeUnit.MILLISECONDS)::join))
                .isEqualTo("done");
    }

    @Test
    void silenceEndsTheWaitAndThenTheCalls() {
        AnswerWait wait = new AnswerWait(Deadline.in(ofMillis(10)), ofMinutes(10));

        assertThatThrownBy(() -> wait.run(answer::join)).hasMessage("The broker did not answer in time");
        assertThatThrownBy(wait::answered).isInstanceOf(CancellationException.class);
    }

    @Test
    void aPointlessWaitEndsBeforeItsDeadline() {
        AnswerWait wait = new AnswerWait(Deadline.in(ofMinutes(10)), ofMinutes(10));

        assertThatThrownBy(() -> wait.run(answer::join, () -> true)).isInstanceOf(CancellationException.class);
    }
}
