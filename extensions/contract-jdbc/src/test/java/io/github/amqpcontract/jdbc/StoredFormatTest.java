package io.github.amqpcontract.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.InputStream;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What goes into the table comes out as it was, in this release and in later ones. */
@AmqpTest
class StoredFormatTest extends DatabaseTest {
    @Test
    void everyPropertyAndHeaderTypeSurvivesTheTable(TestBroker broker) throws Exception {
        commit(connection -> outbox.add(connection, everything(), "k\0").getOrThrow());

        assertArrivesAsIfPublishedDirectly(broker);
    }

    /** The fixture is a row that a user may have. It is never edited; a new format gets a new one. */
    @Test
    void readsARowOfFormat1(TestBroker broker) throws Exception {
        try (InputStream fixture = getClass().getResourceAsStream("/outbox-format-1.json")) {
            String envelope = new String(fixture.readAllBytes(), UTF_8);
            insert("id\\0\\\\0", envelope);
        }

        assertArrivesAsIfPublishedDirectly(broker);
    }

    @Test
    void parksARowThatItCannotReadAndGoesOn(TestBroker broker) throws Exception {
        insert("later", "{\"format\":2}");
        insert("damaged", "{");
        post(Bank.POSTED, "a", 1, 1);

        start(eager(broker.client(Bank.CONTRACT)).parkAfter(1));

        awaitBacklog(0, 2);
        assertThat(outbox.parked(10).getOrThrow())
                .map(row -> row.lastError().orElseThrow())
                .satisfiesExactly(
                        later -> assertThat(later).contains("format 2", "upgrade"),
                        damaged -> assertThat(damaged).contains("not JSON"));
        assertThat(arrived(broker)).containsExactly("a1");
    }

    @Test
    void addsHeadersOnTheCallersThreadUnlessTheMessageHasItsOwn(TestBroker broker) throws Exception {
        Thread caller = Thread.currentThread();
        Outbox traced =
                outbox.headers(() -> Map.of("traceparent", Thread.currentThread() == caller ? "mine" : "another's"));
        commit(connection -> {
            traced.add(connection, Bank.entry(Bank.POSTED, "a", 1), "a").getOrThrow();
            traced.add(connection, Bank.entry(Bank.POSTED, "a", 2).header("traceparent", "own"), "a")
                    .getOrThrow();
        });

        start(eager(broker.client(Bank.CONTRACT)));

        assertThat(broker.take("ledger", 2))
                .map(message -> message.headers().get("traceparent"))
                .containsExactly("mine", "own");
    }

    private void insert(String messageId, String envelope) throws SQLException {
        Transaction.run(
                database,
                sql -> sql.update(
                        "INSERT INTO amqp_outbox (ordering_key, message_id, exchange, routing_key, envelope, body) VALUES ('', ?, 'bank', 'posted', ?, ?)",
                        messageId,
                        envelope,
                        new byte[] {0, -1, 92}));
    }

    private void assertArrivesAsIfPublishedDirectly(TestBroker broker) {
        List<Map<String, Object>> given = new CopyOnWriteArrayList<>();
        Client client = broker.connect(Client.builder(Bank.CONTRACT).interceptPublish((message, next) -> {
            given.add(message.headers());
            return next.apply(message);
        }));
        start(eager(client));
        Encoded stored = broker.take("ledger", 1).get(0);
        // Until the row's confirm is in, a second message with its id carries one more header.
        awaitBacklog(0, 0);
        client.publish(everything()).getOrThrow();
        Encoded direct = broker.take("ledger", 1).get(0);

        assertThat(given.get(0))
                .usingRecursiveComparison()
                .isEqualTo(everything().headers());
        assertThat(given.get(0).keySet())
                .containsExactlyElementsOf(everything().headers().keySet());
        assertThat(stored.expiration().orElseThrow()).isBetween(Duration.ofMinutes(55), Duration.ofHours(1));
        assertThat(stored.toBuilder().expiration(Duration.ofHours(1)).build())
                .usingRecursiveComparison()
                .isEqualTo(direct);
        assertThat(stored.messageId()).contains("id\0\\0");
        assertThat(stored.headers()).containsEntry("short", (short) 300).containsEntry("long", 9007199254740993L);
    }

    private static Encoded everything() {
        return Encoded.builder("bank", "posted")
                .body(new byte[] {0, -1, 92})
                .messageId("id\0\\0")
                .correlationId("c\0")
                .replyTo("replies")
                .contentType("application/x-thing")
                .contentEncoding("identity")
                .type("thing")
                .appId("shop")
                .userId("guest")
                .timestamp(Instant.parse("2024-02-29T12:00:00Z"))
                .priority(7)
                .expiration(Duration.ofHours(1))
                .persistent(false)
                .mandatory(false)
                .header("text", "a\0\"é😀\\0")
                .header("na\0me", "")
                .header("flag", true)
                .header("void", null)
                .header("byte", (byte) -8)
                .header("short", (short) 300)
                .header("int", 70_000)
                .header("long", 9007199254740993L)
                .header("float", 0.1f)
                .header("double", -0.0)
                .header("decimal", new BigDecimal("12.50"))
                .header("time", Date.from(Instant.parse("2024-02-29T12:00:01Z")))
                .header("bytes", new byte[] {0, -1})
                .header("list", List.of("x", 1, List.of()))
                .header("table", Map.of("long", 2L))
                .build();
    }
}
