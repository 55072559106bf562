package io.github.amqpcontract.client.confirm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CompletionsTest {
    @Test
    void aCallbackMayWaitForALaterOneOfTheSameBatch() {
        var first = new CompletableFuture<String>();
        var later = new CompletableFuture<String>();

        new Completions().executeAll(List.of(() -> first.complete(later.join()), () -> later.complete("confirmed")));

        assertThat(first).succeedsWithin(Duration.ofSeconds(10)).isEqualTo("confirmed");
    }
}
