package io.github.amqpcontract.dlq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LetterBufferTest {
    @Test
    void keepsBodiesPastItsBudgetOutOfMemoryAndInOrder() throws IOException {
        try (LetterBuffer buffer = new LetterBuffer(8)) {
            for (List<String> batch :
                    List.of(List.of("first", "second", "3rd", "fourth"), List.of("a long one", "b"))) {
                batch.forEach(body ->
                        buffer.add(new Envelope(1, false, "", ""), new AMQP.BasicProperties(), body.getBytes(UTF_8)));

                assertThat(buffer.bytesInMemory()).isBetween(1L, 8L);
                List<String> taken = new ArrayList<>();
                while (!buffer.isEmpty()) {
                    taken.add(new String(buffer.remove().getBody(), UTF_8));
                }
                assertThat(taken).isEqualTo(batch);
            }
        }
    }

    @Test
    void givesUpAfterASilenceAndKeepsAnInterrupt() {
        try (LetterBuffer buffer = new LetterBuffer(8)) {
            Thread.currentThread().interrupt();

            buffer.await(1, Duration.ofMillis(20));

            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
