package io.github.amqpcontract.otel;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import io.opentelemetry.api.baggage.propagation.W3CBaggagePropagator;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.testing.exporter.InMemoryMetricReader;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;

/** An SDK with in-memory exporters, and services that report to it. It is given no W3C trace propagator. */
@AmqpTest
abstract class TelemetryTest {
    final InMemorySpanExporter exporter = InMemorySpanExporter.create();
    final InMemoryMetricReader reader = InMemoryMetricReader.create();
    final OpenTelemetrySdk openTelemetry = OpenTelemetrySdk.builder()
            .setTracerProvider(SdkTracerProvider.builder()
                    .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                    .build())
            .setMeterProvider(
                    SdkMeterProvider.builder().registerMetricReader(reader).build())
            .setPropagators(ContextPropagators.create(W3CBaggagePropagator.getInstance()))
            .build();
    final Telemetry telemetry = Telemetry.of(openTelemetry);

    TestBroker broker;
    Client client;

    @BeforeEach
    void connect(TestBroker broker) {
        this.broker = broker;
        this.client = broker.connect(telemetry.instrument(Client.builder(TracedShop.CONTRACT)));
    }

    Worker.Builder worker() {
        return telemetry.instrument(Worker.builder(TracedShop.CONTRACT).partial());
    }

    Span startSpan(String name) {
        return openTelemetry.getTracer("test").spanBuilder(name).startSpan();
    }

    SpanData span(String name) {
        return spans(name, 1).get(0);
    }

    List<SpanData> spans(String name, int count) {
        return eventually(
                () -> exporter.getFinishedSpanItems().stream()
                        .filter(span -> span.getName().equals(name))
                        .sorted(Comparator.comparing(SpanData::getStartEpochNanos))
                        .toList(),
                found -> found.size() == count);
    }

    static void assertChild(SpanData child, SpanData parent) {
        assertThat(child.getTraceId()).isEqualTo(parent.getTraceId());
        assertThat(child.getParentSpanId()).isEqualTo(parent.getSpanId());
    }

    MetricData metric(String name) {
        return reader.collectAllMetrics().stream()
                .filter(metric -> metric.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no metric is named " + name));
    }

    /** A sum's values, by the value of one attribute; "" stands for none. */
    Map<Object, Long> counts(String name, String attribute) {
        return reader.collectAllMetrics().stream()
                .filter(metric -> metric.getName().equals(name))
                .flatMap(metric -> metric.getLongSumData().getPoints().stream())
                .collect(Collectors.toMap(
                        point -> plain(point.getAttributes()).getOrDefault(attribute, ""),
                        point -> point.getValue(),
                        Long::sum));
    }

    void awaitCounts(String name, String attribute, Map<Object, Long> expected) {
        eventually(() -> counts(name, attribute), expected::equals);
    }

    static Map<String, Object> plain(Attributes attributes) {
        Map<String, Object> plain = new HashMap<>();
        attributes.forEach((key, value) -> plain.put(key.getKey(), value));
        return plain;
    }

    static <T> T eventually(Callable<T> look, Predicate<T> isThere) {
        return await().pollInterval(ofMillis(10)).atMost(ofSeconds(30)).until(look, isThere);
    }
}
