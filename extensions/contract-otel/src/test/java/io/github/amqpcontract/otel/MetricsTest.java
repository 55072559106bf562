package io.github.amqpcontract.otel;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MetricsTest extends TelemetryTest {
    private static final String SENT = "messaging.client.sent.messages";
    private static final String CONSUMED = "messaging.client.consumed.messages";
    private static final String UNCONFIRMED = "amqp_contract.unconfirmed.messages";

    @Test
    void anInstrumentedServiceReportsTheFourMessagingMetrics() {
        String uri = broker.uri();
        Telemetry telemetry = Telemetry.of(openTelemetry);

        Client client = telemetry
                .instrument(Client.builder(TracedShop.CONTRACT))
                .uri(uri)
                .connect()
                .getOrThrow();
        Worker worker = telemetry
                .instrument(Worker.builder(TracedShop.CONTRACT))
                .uri(uri)
                .partial()
                .handle(TracedShop.BILL, delivery -> Result.ok())
                .start()
                .getOrThrow();

        telemetry.observe(client);
        telemetry.observe(worker);

        try (client;
                worker) {
            client.publish(TracedShop.PLACED, TracedShop.ORDER).getOrThrow();
            awaitCounts(CONSUMED, "messaging.destination.name", Map.of("billing", 1L));
        }
        assertThat(counts(SENT, "messaging.destination.template"))
                .isEqualTo(Map.of("orders:order.{region}.placed", 1L));
        assertThat(metric(SENT).getUnit()).isEqualTo("{message}");
        for (String name : List.of("messaging.client.operation.duration", "messaging.process.duration")) {
            HistogramPointData point =
                    metric(name).getHistogramData().getPoints().iterator().next();
            assertThat(metric(name).getUnit()).isEqualTo("s");
            assertThat(point.getCount()).isEqualTo(1);
            assertThat(point.getSum()).isStrictlyBetween(0.0, 60.0);
            assertThat(point.getBoundaries()).hasSize(14).startsWith(0.005).endsWith(10.0);
            assertThat(plain(point.getAttributes()))
                    .containsEntry("messaging.system", "rabbitmq")
                    .containsKey("messaging.operation.name");
        }
    }

    @Test
    void countsARepeatAndNamesItsMessage() {
        broker.start(worker().handle(TracedShop.BILL, delivery -> {
            delivery.markRepeat();
            return Result.ok();
        }));

        client.publish(TracedShop.PLACED.message(TracedShop.ORDER).messageId("m-1"))
                .getOrThrow();

        awaitCounts("amqp_contract.repeated.messages", "messaging.destination.name", Map.of("billing", 1L));
        assertThat(plain(span("repeat billing").getAttributes())).containsEntry("messaging.message.id", "m-1");
    }

    @Test
    void countsRetriesDeadLettersByKindAndDrops() {
        broker.start(worker().handle(
                        TracedShop.BILL,
                        delivery ->
                                delivery.payload().id().equals("A-1") ? Handler.retry("down") : Handler.reject("no"))
                .handle(TracedShop.SHIP, delivery -> Handler.reject("no")));

        broker.publish(TracedShop.PLACED, TracedShop.ORDER);
        broker.publish(TracedShop.PLACED, new TracedShop.Order("A-2", "eu"));
        broker.publish(Encoded.builder("orders", "order.eu.placed")
                .body(new byte[] {'?'})
                .build());
        broker.publish(TracedShop.SHIP, new TracedShop.Ship("A-1"));

        awaitCounts(
                "amqp_contract.dead_lettered.messages",
                "amqp_contract.failure.kind",
                Map.of("exhausted", 1L, "rejected", 1L, "invalid", 1L));
        awaitCounts("amqp_contract.retried.messages", "messaging.destination.name", Map.of("billing", 2L));
        awaitCounts("amqp_contract.dropped.messages", "messaging.destination.name", Map.of("shipping", 1L));
        assertThat(counts(CONSUMED, "error.type")).isEqualTo(Map.of("RETRY", 3L, "REJECT", 2L));
        assertThat(broker.depth("billing.dlq")).isEqualTo(3);
    }

    @Test
    void countsReturnedPublishesAndRequests() {
        broker.deleteQueue("quotes");

        assertThat(client.publish(TracedShop.NOTED, new TracedShop.Note("n")).isDefect())
                .isTrue();
        assertThat(client.call(TracedShop.QUOTE, new TracedShop.Quote("S-1"), ofSeconds(30))
                        .isDefect())
                .isTrue();

        assertThat(counts("amqp_contract.returned.messages", "messaging.destination.name"))
                .isEqualTo(Map.of("orders:order.noted", 1L, "quotes", 1L));
        assertThat(counts(SENT, "error.type")).isEqualTo(Map.of("UNROUTABLE", 2L));
    }

    @Test
    void aMessageThatNeverLeftIsNotCountedAsSent() {
        assertThat(client.publish(TracedShop.PLACED, new TracedShop.Order("", "eu"))
                        .isErr())
                .isTrue();
        client.close();
        assertThat(client.publish(TracedShop.PLACED, TracedShop.ORDER).isDefect())
                .isTrue();

        assertThat(counts(SENT, "error.type")).isEmpty();
        assertThat(metric("messaging.client.operation.duration")
                        .getHistogramData()
                        .getPoints())
                .extracting(point -> plain(point.getAttributes()).get("error.type"))
                .containsExactlyInAnyOrder("INVALID", "CLOSED");
    }

    @Test
    void showsUnconfirmedMessagesUntilTheBrokerConfirms() {
        telemetry.observe(telemetry.observe(client));
        Client second = telemetry.observe(broker.client(TracedShop.CONTRACT));
        telemetry.observe(broker.start(worker().handle(TracedShop.BILL, delivery -> Handler.reject("no"))));
        List<CompletableFuture<Result<Confirmed, ValidationError>>> sent;

        try (var unused = broker.faults().withholdConfirms()) {
            sent = List.of(
                    client.publishAsync(TracedShop.PLACED, TracedShop.ORDER),
                    second.publishAsync(TracedShop.SHIP, new TracedShop.Ship("A-1")));
            awaitCounts(UNCONFIRMED, "amqp_contract.role", Map.of("client", 2L, "worker", 1L));
        }

        assertThat(sent).allMatch(future -> future.join().isOk());
        awaitCounts(UNCONFIRMED, "amqp_contract.role", Map.of("client", 0L, "worker", 0L));
    }

    @Test
    void keysIdsAndReasonsAddNoSeries() {
        broker.start(worker().handle(
                        TracedShop.BILL,
                        delivery -> Handler.reject("no " + delivery.payload().id())));

        for (int i = 0; i < 20; i++) {
            Outgoing<TracedShop.Order> order = TracedShop.PLACED
                    .message(new TracedShop.Order("A-" + i, "r" + i))
                    .correlationId("c" + i);
            client.publish(order).getOrThrow();
            client.publish(order.encode().getOrThrow()).getOrThrow();
        }

        awaitCounts("amqp_contract.dead_lettered.messages", "messaging.destination.name", Map.of("billing", 40L));
        assertThat(reader.collectAllMetrics())
                .hasSize(5)
                .allSatisfy(metric -> assertThat(metric.getData().getPoints()).hasSizeLessThan(3));
        assertThat(counts(SENT, "messaging.destination.template"))
                .isEqualTo(Map.of("orders:order.{region}.placed", 20L, "orders", 20L));
    }
}
