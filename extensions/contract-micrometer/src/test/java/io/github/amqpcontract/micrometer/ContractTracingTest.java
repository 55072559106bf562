package io.github.amqpcontract.micrometer;

import static io.github.amqpcontract.micrometer.MeteredShop.BILL;
import static io.github.amqpcontract.micrometer.MeteredShop.CONTRACT;
import static io.github.amqpcontract.micrometer.MeteredShop.ORDER;
import static io.github.amqpcontract.micrometer.MeteredShop.PLACED;
import static io.github.amqpcontract.micrometer.MeteredShop.QUOTE;
import static io.github.amqpcontract.micrometer.RecordedSpans.assertChild;
import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.micrometer.MeteredShop.Order;
import io.github.amqpcontract.otel.Telemetry;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContractTracingTest extends MeteredTest {
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String PARENT = "00-" + TRACE + "-00f067aa0ba902b7-01";

    @AutoClose
    private final RecordedSpans spans = new RecordedSpans();

    private final ObservationRegistry observations = spans.observations;
    private final ContractTracing tracing = ContractTracing.of(CONTRACT, observations);

    @Test
    void aMessageFromTheOutboxStaysInTheTraceThatAddedIt() throws SQLException {
        try (var database = new WatchedDatabase()) {
            DataSource dataSource = database;

            ContractTracing tracing = ContractTracing.of(MeteredShop.CONTRACT, observations);

            Client.Builder clientBuilder = tracing.instrument(Client.builder(MeteredShop.CONTRACT));
            Worker.Builder workerBuilder = tracing.instrument(Worker.builder(MeteredShop.CONTRACT));
            Outbox outbox = Outbox.of(dataSource).headers(tracing.outboxHeaders());

            broker.start(workerBuilder.partial().handle(BILL, delivery -> Result.ok()));
            Observation.createNotStarted("request", observations).observeChecked(() -> database.addOrder(outbox));
            try (var unused =
                    outbox.dispatcher(broker.connect(clientBuilder)).start().getOrThrow()) {
                SpanData added = spans.one("add to outbox");
                assertChild(added, spans.one("request"));
                assertChild(spans.one("publish MeteredShop.PLACED"), added);
                assertChild(spans.one("process MeteredShop.BILL"), added);
            }
        }
    }

    @Test
    void aCallIsTheParentOfItsHandlerAndADeclaredErrorIsNoFailure() {
        broker.start(tracedWorker().serve(QUOTE, request -> Result.err(new MeteredShop.UnknownSku("x"))));

        var unused = tracedClient().call(QUOTE, new MeteredShop.Quote("x"), Duration.ofSeconds(30));

        SpanData call = spans.one("call MeteredShop.QUOTE");
        assertChild(spans.one("process MeteredShop.QUOTE"), call);
        assertThat(call.getStatus().getStatusCode()).isNotEqualTo(StatusCode.ERROR);
        assertThat(call.getAttributes().get(stringKey("outcome"))).isEqualTo("declared_error");
    }

    @Test
    void anInvalidPublishFailsItsSpanAndLeavesNoObservationOnTheThread() {
        assertThat(tracedClient().publish(PLACED, new Order("", "eu")).isOk()).isFalse();

        SpanData span = spans.one("publish MeteredShop.PLACED");
        assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(span.getAttributes().get(stringKey("outcome"))).isEqualTo("invalid");
        assertThat(observations.getCurrentObservation()).isNull();
    }

    @Test
    void aMessageThatCannotBeDecodedIsMarkedInItsTraceHoweverItsHeaderIsWritten() {
        broker.start(tracedWorker().handle(BILL, delivery -> Result.ok()));

        broker.publish(MeteredShop.encoded(ORDER)
                .header("TraceParent", PARENT.getBytes(UTF_8))
                .body("not JSON".getBytes(UTF_8))
                .build());

        SpanData span = spans.one("settle billing");
        assertThat(span.getTraceId()).isEqualTo(TRACE);
        assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(span.getAttributes().get(stringKey("failure"))).isEqualTo("invalid");
    }

    @Test
    void aMessageWithNoContextOrAMalformedOneStartsATraceOfItsOwn() {
        broker.start(tracedWorker().handle(BILL, delivery -> Result.ok(), options -> options.concurrency(1)));

        broker.publish(MeteredShop.encoded(ORDER).header("traceparent", PARENT).build());
        broker.publish(MeteredShop.encoded(ORDER).build());
        broker.publish(
                MeteredShop.encoded(ORDER).header("traceparent", "nonsense").build());
        broker.publish(MeteredShop.encoded(ORDER).header("traceparent", 7).build());

        assertThat(spans.named("process MeteredShop.BILL", 4))
                .extracting(SpanData::getTraceId)
                .startsWith(TRACE)
                .doesNotHaveDuplicates();
    }

    @Test
    void timersThatAreMadeOfTheObservationsClashWithNoMeter() {
        observations
                .observationConfig()
                .observationHandler(
                        DefaultMeterObservationHandler.builder(registry).build());
        Client client = broker.connect(metrics.instrument(tracing.instrument(Client.builder(CONTRACT))));
        broker.start(metrics.instrument(tracedWorker()).handle(BILL, delivery -> Result.ok()));

        client.publish(PLACED, ORDER).getOrThrow();
        assertThat(client.publish(PLACED, new Order("", "eu")).isOk()).isFalse();

        awaitValue(1, "amqp_contract_observation_process_seconds_count");
        assertThat(value("amqp_contract_observation_publish_seconds_count")).isEqualTo(2);
        assertThat(value("amqp_contract_publishes_total")).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"start", "open", "stop"})
    void anObservationHandlerThatThrowsChangesNoOutcome(String step) {
        ObservationRegistry broken = ObservationRegistry.create();
        broken.observationConfig().observationHandler(new ThrowingHandler(step));
        ContractTracing failing = ContractTracing.of(CONTRACT, broken);
        broker.start(failing.instrument(worker()).handle(BILL, delivery -> Result.ok()));
        Client client = broker.connect(failing.instrument(Client.builder(CONTRACT)));

        assertThat(client.publish(PLACED, ORDER).isOk()).isTrue();

        awaitValue(1, "amqp_contract_deliveries_total", "outcome=handled");
        assertThat(broken.getCurrentObservation()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void besideContractOtelEachOperationHasOneSpan(boolean otelFirst) {
        Telemetry otel = Telemetry.of(spans.openTelemetry);
        Client.Builder client = Client.builder(CONTRACT);
        Worker.Builder worker = Worker.builder(CONTRACT).partial().handle(BILL, delivery -> Handler.reject("no"));
        Worker running = broker.start(
                otelFirst ? tracing.instrument(otel.instrument(worker)) : otel.instrument(tracing.instrument(worker)));

        broker.connect(
                        otelFirst
                                ? tracing.instrument(otel.instrument(client))
                                : otel.instrument(tracing.instrument(client)))
                .publish(PLACED, ORDER)
                .getOrThrow();

        assertChild(
                spans.one("process orders:order.{region}.placed:billing"),
                spans.one("publish orders:order.{region}.placed"));
        spans.one("dead_letter billing");
        running.close();
        assertThat(spans.all()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBatchHasOneSpanAndIsTimedOnce(boolean byOtel) {
        Client client = tracedClient();
        client.publishAll(
                        Stream.generate(() -> PLACED.message(ORDER)).limit(200).toList())
                .forEach(Result::getOrThrow);
        Worker.Builder worker = metrics.instrument(tracedWorker());
        List<String> current = new CopyOnWriteArrayList<>();

        broker.start((byOtel ? Telemetry.of(spans.openTelemetry).instrument(worker) : worker)
                .use((delivery, next) -> next.apply(delivery))
                .handleBatch(
                        BILL,
                        batch -> {
                            current.add(Span.current().getSpanContext().getSpanId());
                            return Result.ok();
                        },
                        options -> options.batch(200, Duration.ofMinutes(1))));

        awaitValue(200, "amqp_contract_deliveries_total", "outcome=handled");
        SpanData span = spans.one(byOtel ? "process orders:order.{region}.placed:billing" : "process MeteredShop.BILL");
        assertThat(current).containsExactly(span.getSpanId());
        assertThat(span.getAttributes().toString()).containsPattern("messaging.batch.message_count=\"?200");
        assertThat(span.getTotalRecordedLinks()).isEqualTo(byOtel ? 200 : 0);
        assertThat(value("amqp_contract_handler_duration_seconds_count")).isEqualTo(1);
    }

    @Test
    void aPostponementAndARepeatAreNamedInTheirSpans() {
        AtomicBoolean away = new AtomicBoolean(true);
        broker.start(tracedWorker().handle(BILL, delivery -> {
            delivery.markRepeat();
            return away.getAndSet(false) ? Handler.postpone("away", null) : Result.ok();
        }));

        broker.publish(PLACED, ORDER);

        assertThat(spans.named("process MeteredShop.BILL", 2))
                .extracting(span -> span.getAttributes().get(stringKey("outcome")))
                .containsExactly("postponed", "repeat");
    }

    @Test
    void withNoRegistryAMessageGetsNoHeader() {
        ContractTracing none = ContractTracing.of(null, null);

        broker.connect(none.instrument(Client.builder(CONTRACT)))
                .publish(PLACED, ORDER)
                .getOrThrow();

        assertThat(broker.take("billing", 1).get(0).headers()).doesNotContainKey("traceparent");
        assertThat(ContractTracing.deferred(CONTRACT, null).outboxHeaders().get())
                .isEmpty();
    }

    private Client tracedClient() {
        return broker.connect(tracing.instrument(Client.builder(CONTRACT)));
    }

    private Worker.Builder tracedWorker() {
        return tracing.instrument(Worker.builder(CONTRACT)).partial();
    }

    private record ThrowingHandler(String step) implements ObservationHandler<Observation.Context> {
        @Override
        public boolean supportsContext(Observation.Context context) {
            return true;
        }

        @Override
        public void onStart(Observation.Context context) {
            failAt("start");
        }

        @Override
        public void onScopeOpened(Observation.Context context) {
            failAt("open");
        }

        @Override
        public void onStop(Observation.Context context) {
            failAt("stop");
        }

        private void failAt(String now) {
            if (step.equals(now)) {
                throw new IllegalStateException("The exporter is broken");
            }
        }
    }
}
