package io.github.amqpcontract.interop;

import static io.github.amqpcontract.interop.NodePeer.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Delivery;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class EventsTest extends WithPeer {
    private static final String BODY =
            "{orderId: 'Ä-1 🚚', total: 19.99, placedAt: '2030-01-31T12:00:00.250Z', items: ['tea', 'cup']}";

    private final BlockingQueue<Delivery<Shared.Order>> delivered = new LinkedBlockingQueue<>();

    @Test
    void javaReadsNodesEventsPlainAndCompressed() throws Exception {
        startJavaWorker();

        for (String compression : List.of("", "gzip", "deflate", "GZIP")) {
            publishFromNode("{'x-tenant': 'acme', 'x-version': 2}", compression);

            Delivery<Shared.Order> delivery = delivered.poll(30, TimeUnit.SECONDS);
            assertThat(delivery.payload()).isEqualTo(order(2, Optional.empty()));
            assertThat(delivery.raw().contentEncoding().orElse("")).isEqualTo(compression);
            assertThat(delivery.messageId()).isEmpty();
        }
    }

    @Test
    void nodeReadsJavasEventsPlainAndCompressed() throws Exception {
        Client client = startNodeWorker();

        for (var coding : Map.of(Compression.NONE, "", Compression.GZIP, "gzip", Compression.DEFLATE, "deflate")
                .entrySet()) {
            client.publish(Shared.PLACED.message(order(2, Optional.empty())).compression(coding.getKey()))
                    .getOrThrow();

            JsonNode seen = peer.awaitSeen();
            assertThat(seen.get("payload")).isEqualTo(json(BODY));
            assertThat(seen.at("/properties/contentEncoding").asText()).isEqualTo(coding.getValue());
        }
    }

    @Test
    void javaReadsNodesTypedHeadersAtEveryWidth() throws Exception {
        startJavaWorker();

        for (long version : List.of(-1L, 300L, 70_000L, 1L << 40)) {
            publishFromNode("{'x-tenant': 'acme', 'x-version': " + version + ", 'x-urgent': true}", "");

            assertThat(delivered.poll(30, TimeUnit.SECONDS).payload()).isEqualTo(order(version, Optional.of(true)));
        }
    }

    @Test
    void nodeReadsJavasTypedHeaders() throws Exception {
        Client client = startNodeWorker();

        client.publish(Shared.PLACED, order(1L << 40, Optional.of(true))).getOrThrow();

        assertThat(peer.awaitSeen().get("headers"))
                .isEqualTo(json("{'x-tenant': 'acme', 'x-version': 1099511627776, 'x-urgent': true}"));
    }

    @Test
    void javaDeadLettersTheBadHeaderThatNodeLetThrough() throws Exception {
        startJavaWorker();

        publishFromNode("{'x-version': 2}", "");

        assertThat(broker.awaitDeadLetter(Shared.BILL).reason()).contains("tenant");
        assertThat(delivered).isEmpty();
    }

    private void startJavaWorker() {
        broker.start(Shared.worker().handle(Shared.BILL, delivery -> {
            delivered.add(delivery);
            return Result.ok();
        }));
    }

    private Client startNodeWorker() throws Exception {
        peer.declare();
        peer.run("{op: 'consume', queue: 'billing', outcomes: [{}]}");
        return broker.client(Shared.CONTRACT);
    }

    private void publishFromNode(String headers, String compression) throws Exception {
        peer.run("{op: 'publish', publisher: 'placed', payload: " + BODY + ", headers: " + headers
                + (compression.isEmpty() ? "" : ", compression: '" + compression + "'") + "}");
    }

    private static Shared.Order order(long version, Optional<Boolean> urgent) {
        return new Shared.Order(
                "acme",
                version,
                urgent,
                "Ä-1 🚚",
                new BigDecimal("19.99"),
                Instant.parse("2030-01-31T12:00:00.250Z"),
                List.of("tea", "cup"),
                Optional.empty());
    }
}
