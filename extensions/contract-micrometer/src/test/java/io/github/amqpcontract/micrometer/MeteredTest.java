package io.github.amqpcontract.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A real broker and a Prometheus registry, which is read as Prometheus reads it and must refuse no meter. */
@AmqpTest
abstract class MeteredTest {
    final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    final ContractMetrics metrics = ContractMetrics.of(MeteredShop.CONTRACT);
    TestBroker broker;

    private final List<String> refused = new CopyOnWriteArrayList<>();

    @BeforeEach
    void bind(TestBroker broker) {
        this.broker = broker;
        registry.config().onMeterRegistrationFailed((id, reason) -> refused.add(id + ": " + reason));
        metrics.bindTo(registry);
    }

    @AfterEach
    void noMeterWasRefused() {
        assertThat(refused).isEmpty();
    }

    Client client() {
        return metrics.observe(broker.connect(metrics.instrument(Client.builder(MeteredShop.CONTRACT))));
    }

    Worker.Builder worker() {
        return metrics.instrument(Worker.builder(MeteredShop.CONTRACT)).partial();
    }

    /** The scrape's lines for one metric that have all of these labels, each written as {@code name=value}. */
    List<String> series(String name, String... labels) {
        return registry.scrape()
                .lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(line -> Stream.of(labels).allMatch(label -> line.contains(label.replace("=", "=\"") + "\"")))
                .toList();
    }

    double value(String name, String... labels) {
        List<String> lines = series(name, labels);
        assertThat(lines).as("%s%s in%n%s", name, List.of(labels), series(name)).isNotEmpty();
        return lines.stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    void awaitValue(double expected, String name, String... labels) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(value(name, labels)).as(name).isEqualTo(expected));
    }
}
