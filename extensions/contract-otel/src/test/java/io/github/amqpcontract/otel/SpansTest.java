package io.github.amqpcontract.otel;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallFailure;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.trace.data.EventData;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class SpansTest extends TelemetryTest {
    private static final String PUBLISH = "publish orders:order.{region}.placed";
    private static final String PROCESS = "process orders:order.{region}.placed:billing";

    @Test
    void aPublishIsAProducerSpanNamedByItsTemplate() {
        client.publish(TracedShop.PLACED.message(TracedShop.ORDER).messageId("m-1"))
                .getOrThrow();

        assertThat(span(PUBLISH).getKind()).isEqualTo(SpanKind.PRODUCER);
        assertThat(span(PUBLISH).getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
        assertThat(plain(span(PUBLISH).getAttributes()))
                .isEqualTo(Map.of(
                        "messaging.system",
                        "rabbitmq",
                        "messaging.operation.name",
                        "publish",
                        "messaging.operation.type",
                        "send",
                        "messaging.destination.name",
                        "orders:order.eu.placed",
                        "messaging.destination.template",
                        "orders:order.{region}.placed",
                        "messaging.rabbitmq.destination.routing_key",
                        "order.eu.placed",
                        "messaging.message.id",
                        "m-1",
                        "server.address",
                        brokerUri().getHost(),
                        "server.port",
                        (long) brokerUri().getPort()));
    }

    @Test
    void anAttemptIsAConsumerSpan() {
        broker.start(worker().handle(TracedShop.BILL, delivery -> Result.ok()));

        client.publish(TracedShop.PLACED
                        .message(TracedShop.ORDER)
                        .messageId("m-1")
                        .correlationId("c-1"))
                .getOrThrow();

        assertThat(span(PROCESS).getKind()).isEqualTo(SpanKind.CONSUMER);
        assertThat(plain(span(PROCESS).getAttributes()))
                .hasSize(11)
                .containsEntry("server.address", brokerUri().getHost())
                .containsEntry("server.port", (long) brokerUri().getPort())
                .containsAllEntriesOf(Map.of(
                        "messaging.system", "rabbitmq",
                        "messaging.operation.name", "process",
                        "messaging.operation.type", "process",
                        "messaging.destination.name", "orders:order.eu.placed:billing",
                        "messaging.destination.template", "orders:order.{region}.placed:billing",
                        "messaging.rabbitmq.destination.routing_key", "order.eu.placed",
                        "messaging.message.id", "m-1",
                        "messaging.message.conversation_id", "c-1",
                        "amqp_contract.attempt", 1L));
    }

    @Test
    void aPublishSpanLastsUntilTheConfirm() {
        CompletableFuture<Result<Confirmed, ValidationError>> sent;
        try (var unused = broker.faults().withholdConfirms()) {
            sent = client.publishAsync(TracedShop.PLACED, TracedShop.ORDER);
            broker.awaitDepth("billing", 1);
            assertThat(exporter.getFinishedSpanItems()).isEmpty();
        }

        sent.join().getOrThrow();
        assertThat(exporter.getFinishedSpanItems()).hasSize(1);
    }

    @Test
    void aFailedPublishSaysWhy() {
        assertThat(client.publish(TracedShop.PLACED, new TracedShop.Order("", "eu"))
                        .isErr())
                .isTrue();
        broker.deleteQueue("shipping");
        assertThat(client.publish(TracedShop.SHIP, new TracedShop.Ship("A-1")).isDefect())
                .isTrue();

        assertFailed(span(PUBLISH), "INVALID");
        assertFailed(span("publish orders:order.ship"), "UNROUTABLE");
    }

    @Test
    void aThrowIsRecordedAndStillRetriedAsTheBuilderSays() {
        broker.start(worker().retryOn(IOException.class).handle(TracedShop.BILL, delivery -> {
            if (delivery.attempt() == 1) {
                throw new IOException("disk");
            }
            return Handler.reject("no card");
        }));

        client.publish(TracedShop.PLACED, TracedShop.ORDER).getOrThrow();

        List<SpanData> attempts = spans(PROCESS, 2);
        assertFailed(attempts.get(0), "java.io.IOException");
        assertThat(attempts.get(0).getEvents()).extracting(EventData::getName).containsExactly("exception");
        assertFailed(attempts.get(1), "REJECT");
        assertThat(attempts.get(1).getStatus().getDescription()).isEqualTo("no card");
    }

    @Test
    void aDeclaredErrorIsAnAnswerAndNoFailure() {
        broker.start(worker().serve(TracedShop.QUOTE, request -> Result.err(new TracedShop.UnknownSku("S-1"))));

        assertThat(client.call(TracedShop.QUOTE, new TracedShop.Quote("S-1"), ofSeconds(30))
                        .isErr())
                .isTrue();

        assertThat(span("call quotes").getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
        assertThat(plain(span("call quotes").getAttributes()))
                .containsEntry("amqp_contract.declared_error", "UnknownSku")
                .containsEntry("server.port", (long) brokerUri().getPort());
    }

    @Test
    void aFailedCallSaysWhy() {
        assertThat(client.call(TracedShop.QUOTE, new TracedShop.Quote(""), ofSeconds(30))
                        .isErr())
                .isTrue();
        assertThat(client.call(TracedShop.QUOTE, new TracedShop.Quote("S-1"), ofMillis(50))
                        .isErr())
                .isTrue();
        Worker server = broker.start(worker().serve(TracedShop.QUOTE, request -> request.reject("closed today")));
        assertThat(client.call(TracedShop.QUOTE, new TracedShop.Quote("S-1"), ofSeconds(30))
                        .isDefect())
                .isTrue();
        server.close();
        var pending = client.callAsync(TracedShop.QUOTE, new TracedShop.Quote("S-1"), ofSeconds(30));
        client.close();
        assertThat(pending.join().isErr()).isTrue();

        assertThat(spans("call quotes", 4))
                .extracting(span -> plain(span.getAttributes()).get("error.type"))
                .containsExactly("INVALID", "TIMEOUT", CallFailure.class.getName(), "CLOSED");
    }

    @Test
    void aHandlersLogsNameTheMessageQueueAndAttempt() {
        List<Map<String, String>> seen = new CopyOnWriteArrayList<>();
        broker.start(worker().handle(TracedShop.BILL, delivery -> {
            seen.add(MDC.getCopyOfContextMap());
            return delivery.attempt() == 1 ? Handler.retry("later") : Result.ok();
        }));

        client.publish(TracedShop.PLACED.message(TracedShop.ORDER).messageId("m-1"))
                .getOrThrow();

        spans(PROCESS, 2);
        assertThat(seen)
                .containsExactly(
                        Map.of("amqp.messageId", "m-1", "amqp.queue", "billing", "amqp.attempt", "1"),
                        Map.of("amqp.messageId", "m-1", "amqp.queue", "billing", "amqp.attempt", "2"));
    }

    private URI brokerUri() {
        return URI.create(broker.uri());
    }

    private static void assertFailed(SpanData span, String type) {
        assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(plain(span.getAttributes())).containsEntry("error.type", type);
    }
}
