package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.MessageConversion;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageStoreTest {
    private static final byte[] BODY = new byte[6_000];
    private static final Encoded PLAIN = Encoded.builder("x", "k").body(BODY).build();

    private final MemoryBudget budget = new MemoryBudget(10_000);

    private MessageStore store(Path folder) {
        return new MessageStore(Queue.quorum("q"), new MemoryBudget(1_000), budget, folder, () -> {});
    }

    @Test
    void whatExceedsTheBudgetComesBackWholeFromDisk(@TempDir Path folder) throws IOException {
        MessageStore store = store(folder);
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .messageId("m")
                .headers(Map.of(
                        "list",
                        Arrays.asList(1, null, "two", Map.of("deep", 3L)),
                        "bytes",
                        new byte[] {1},
                        "date",
                        Date.from(Instant.EPOCH),
                        "decimal",
                        BigDecimal.TEN))
                .build();
        Encoded message = MessageConversion.received("x", "k", properties, BODY);

        StoredMessage first = store.store(PLAIN, BODY, 0, () -> true);
        StoredMessage second = store.store(message, BODY, 0, () -> true);

        assertThat(first.inMemory()).isSameAs(PLAIN);
        assertThat(second.inMemory()).isNull();
        assertThat(second.load()).usingRecursiveComparison().isEqualTo(message);
        first.release();
        second.release();
        assertThat(budget.used()).isZero();
    }

    @Test
    void aSmallMessageStaysInMemoryWhileOthersUseUpTheSharedBudget(@TempDir Path folder) throws IOException {
        assertThat(budget.tryReserve(10_000, false)).isTrue();
        Encoded small = Encoded.builder("x", "k").build();

        assertThat(store(folder).store(small, small.body(), 0, () -> true).inMemory())
                .isSameAs(small);
    }

    @Test
    void withNoDiskItWaitsForMemory(@TempDir Path folder) throws Exception {
        MessageStore store = store(folder.resolve("missing"));
        StoredMessage first = store.store(PLAIN, BODY, 0, () -> true);

        StoredMessage second = store.store(PLAIN, BODY, 0, () -> {
            first.release();
            return true;
        });

        assertThat(second.inMemory()).isSameAs(PLAIN);
        assertThatThrownBy(() -> store.store(PLAIN, BODY, 0, () -> false)).hasMessageContaining("no temporary file");
    }
}
