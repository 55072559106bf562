package io.github.amqpcontract.otel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.testkit.Tap;
import io.github.amqpcontract.worker.Handler;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.trace.data.LinkData;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PropagationTest extends TelemetryTest {
    private static final String PUBLISH = "publish orders:order.{region}.placed";
    private static final String PROCESS = "process orders:order.{region}.placed:billing";
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final String FOREIGN = "00-" + TRACE + "-b7ad6b7169203331-01";

    @Test
    void oneTraceRunsFromTheCallerThroughAHandlerToTheNext() {
        broker.start(worker().handle(
                        TracedShop.BILL,
                        delivery -> Handler.after(client.publish(TracedShop.SHIP, new TracedShop.Ship("A-1"))))
                .handle(TracedShop.SHIP, delivery -> Result.ok()));
        Span request = startSpan("request");

        try (var unused = request.makeCurrent()) {
            client.publish(TracedShop.PLACED, TracedShop.ORDER).getOrThrow();
            assertThat(Span.current()).isSameAs(request);
        }
        request.end();

        assertChild(span(PUBLISH), span("request"));
        assertChild(span(PROCESS), span(PUBLISH));
        assertChild(span("publish orders:order.ship"), span(PROCESS));
        assertChild(span("process orders:order.ship:shipping"), span("publish orders:order.ship"));
        assertThat(span(PROCESS).getLinks())
                .extracting(link -> link.getSpanContext().getSpanId())
                .containsExactly(span(PUBLISH).getSpanId());
    }

    @Test
    void retriesTheDeadLetterAndItsReplayStayInTheTrace() {
        AtomicBoolean mended = new AtomicBoolean();
        broker.start(worker().handle(TracedShop.BILL, delivery -> mended.get() ? Result.ok() : Handler.retry("down")));

        client.publish(TracedShop.PLACED, TracedShop.ORDER).getOrThrow();
        DeadLetter letter = broker.awaitDeadLetter(TracedShop.BILL);
        mended.set(true);
        client.publish(letter.replay().orElseThrow()).getOrThrow();

        SpanData publish = span(PUBLISH);
        assertThat((String) letter.raw().headers().get("traceparent"))
                .startsWith("00-" + publish.getTraceId() + "-" + publish.getSpanId());
        assertThat(spans(PROCESS, 4))
                .allSatisfy(attempt -> assertChild(attempt, publish))
                .allSatisfy(attempt -> assertThat(plain(attempt.getAttributes()))
                        .containsEntry("messaging.destination.name", "orders:order.eu.placed:billing"))
                .extracting(attempt -> plain(attempt.getAttributes()).get("amqp_contract.attempt"))
                .containsExactly(1L, 2L, 3L, 1L);
        assertThat(spans("retry billing", 2)).allSatisfy(retry -> assertChild(retry, publish));
        assertChild(span("dead_letter billing"), publish);
        assertChild(span("publish amq.default"), publish);
    }

    @Test
    void anUndecodableMessageEndsItsTraceWithAnError() {
        broker.start(worker().handle(TracedShop.BILL, delivery -> Result.ok()));

        broker.publish(
                order().body("{".getBytes(UTF_8)).header("traceparent", FOREIGN).build());

        SpanData death = span("dead_letter billing");
        assertThat(death.getTraceId()).isEqualTo(TRACE);
        assertThat(death.getKind()).isEqualTo(SpanKind.CLIENT);
        assertThat(death.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(plain(death.getAttributes())).containsEntry("error.type", "invalid");
    }

    @Test
    void anRpcsHandlerIsAChildOfItsCall() {
        broker.start(worker().serve(TracedShop.QUOTE, request -> Result.ok(new TracedShop.Price(9))));

        assertThat(client.call(TracedShop.QUOTE, new TracedShop.Quote("S-1"), ofSeconds(30))
                        .getOrThrow()
                        .cents())
                .isEqualTo(9);

        assertChild(span("process quotes"), span("call quotes"));
        assertThat(span("call quotes").getKind()).isEqualTo(SpanKind.PRODUCER);
    }

    @Test
    void aStoredMessageContinuesTheTraceThatItWasWrittenIn() {
        broker.start(worker().handle(TracedShop.BILL, delivery -> Result.ok()));
        Supplier<Map<String, String>> headers = telemetry.contextHeaders();
        assertThat(headers.get()).isEmpty();
        Span request = startSpan("request");
        Encoded stored;
        try (var unused = request.makeCurrent()) {
            Encoded message =
                    TracedShop.PLACED.message(TracedShop.ORDER).encode().getOrThrow();
            stored = message.toBuilder().headers(headers.get()).build();
        }
        request.end();

        Span relay = startSpan("relay");
        try (var unused = relay.makeCurrent()) {
            client.publish(stored).getOrThrow();
        }

        SpanData publish = span("publish orders");
        assertChild(publish, span("request"));
        assertChild(span(PROCESS), span("request"));
        assertThat(publish.getKind()).isEqualTo(SpanKind.CLIENT);
        assertThat(publish.getLinks())
                .extracting(LinkData::getSpanContext)
                .extracting(context -> context.getSpanId())
                .containsExactly(
                        request.getSpanContext().getSpanId(),
                        relay.getSpanContext().getSpanId());
    }

    @Test
    void aMessageThatAHandlerPassesOnIsPublishedUnderItsSpan() {
        broker.start(worker().handle(
                        TracedShop.BILL,
                        delivery -> Handler.after(client.publish(
                                delivery.raw().toBuilder().to("", "shipping").build()))));

        client.publish(TracedShop.PLACED, TracedShop.ORDER).getOrThrow();

        assertChild(span("publish amq.default"), span(PROCESS));
    }

    @Test
    void readsAContextInAnyLetterCaseAndAsBytes() {
        broker.start(worker().handle(TracedShop.BILL, delivery -> Result.ok()));

        broker.publish(order().header("TraceParent", FOREIGN).build());
        broker.publish(order().header("traceparent", FOREIGN.getBytes(UTF_8)).build());

        assertThat(spans(PROCESS, 2)).extracting(SpanData::getTraceId).containsOnly(TRACE);
    }

    @Test
    void aMissingOrBrokenContextStartsANewTraceAndTakesNoneFromTheMessageBefore() {
        broker.start(worker().handle(TracedShop.BILL, delivery -> Result.ok(), options -> options.concurrency(1)));

        broker.publish(order().header("traceparent", FOREIGN).build());
        broker.publish(order().build());
        broker.publish(order().header("traceparent", "00-nonsense").build());
        broker.publish(order().header("traceparent", 7).build());

        assertThat(spans(PROCESS, 4).subList(1, 4)).allSatisfy(span -> {
            assertThat(span.getParentSpanContext().isValid()).isFalse();
            assertThat(span.getLinks()).isEmpty();
        });
    }

    @Test
    void theSdksOwnPropagatorsCarryBaggage() {
        List<String> tenants = new CopyOnWriteArrayList<>();
        broker.start(worker().handle(TracedShop.BILL, delivery -> {
            tenants.add(Baggage.current().getEntryValue("tenant"));
            return Result.ok();
        }));

        try (var unused = Baggage.builder().put("tenant", "acme").build().makeCurrent()) {
            client.publish(TracedShop.PLACED, TracedShop.ORDER).getOrThrow();
        }

        span(PROCESS);
        assertThat(tenants).containsExactly("acme");
    }

    @Test
    void aPayloadThatOwnsTheHeaderKeepsIt() {
        Tap<TracedShop.Note> notes = broker.tap(TracedShop.NOTED);

        client.publish(TracedShop.NOTED, new TracedShop.Note(FOREIGN)).getOrThrow();

        assertThat(notes.await().trace()).isEqualTo(FOREIGN);
    }

    private static Encoded.Builder order() {
        return TracedShop.PLACED.message(TracedShop.ORDER).encode().getOrThrow().toBuilder();
    }
}
