package io.github.amqpcontract.spring;

import static io.github.amqpcontract.spring.StoreContract.PLACED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.micrometer.ContractMetrics;
import io.github.amqpcontract.micrometer.ContractTracing;
import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.spring.StoreContract.Order;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.exporter.FinishedSpan;
import io.micrometer.tracing.exporter.SpanReporter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MeterRegistryCustomizer;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration;
import org.springframework.boot.micrometer.tracing.autoconfigure.MicrometerTracingAutoConfiguration;
import org.springframework.boot.micrometer.tracing.brave.autoconfigure.BraveAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** Applications with Actuator's own registries: Prometheus for meters, and Brave for traces. */
@AmqpTest
class ActuatorMicrometerTest {
    private static final Order ORDER = new Order("A-1");
    private static final String PUBLISHED_ONCE =
            "amqp_contract_publishes_total{outcome=\"confirmed\",route=\"StoreContract.PLACED\"} 1.0";
    private static final String HANDLED =
            "amqp_contract_deliveries_total{failure=\"none\",outcome=\"handled\",queue=\"billing\"} ";

    @AutoClose
    static final Postgres POSTGRES = Postgres.start("fsync=off");

    private final List<FinishedSpan> spans = new CopyOnWriteArrayList<>();

    /** Each of its roles is needed to make a registry, and it needs the client. */
    record NeedsTheClient(Client client) implements MeterRegistryCustomizer<MeterRegistry>, MeterBinder, SpanReporter {
        @Override
        public void customize(MeterRegistry registry) {}

        @Override
        public void bindTo(MeterRegistry registry) {}

        @Override
        public void report(FinishedSpan span) {}
    }

    @Test
    void eachMessageIsCountedOnceWithNoBeanToWriteAndAfterARestartToo(TestBroker broker) {
        withActuator(TestApplications.biller(broker)).run(context -> {
            context.getBean(Client.class).publish(PLACED, ORDER).getOrThrow();

            awaitScrape(
                    context, PUBLISHED_ONCE, HANDLED + "1.0", state("client", "running"), state("worker", "running"));
            span("process StoreContract.BILL");
            assertThat(scrape(context)).doesNotContain("amqp_contract_observation", "amqp_contract_outbox");

            ConfigurableApplicationContext application = context.getSourceApplicationContext();
            application.stop();
            awaitScrape(context, state("worker", "closed"));
            application.start();
            broker.publish(PLACED, ORDER);
            awaitScrape(context, HANDLED + "2.0", state("worker", "running"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"w3c", "b3", "b3_multi"})
    void aTraceGoesThroughTheTransactionalOutboxToADeadLetter(String format, TestBroker broker) {
        var tracer = new AtomicReference<Tracer>();
        var tenant = new AtomicReference<String>();
        withActuator(TestApplications.biller(broker, delivery -> {
                    tenant.set(tracer.get().getAllBaggage().get("tenant"));
                    return Handler.reject("no card");
                }))
                .withConfiguration(AutoConfigurations.of(
                        OutboxAutoConfiguration.class,
                        DataSourceAutoConfiguration.class,
                        DataSourceTransactionManagerAutoConfiguration.class,
                        TransactionAutoConfiguration.class))
                .withPropertyValues(
                        "management.tracing.propagation.produce=" + format,
                        "management.tracing.baggage.remote-fields=tenant",
                        "spring.datasource.url=" + POSTGRES.newSchema(),
                        "spring.datasource.hikari.minimum-idle=0",
                        "amqp-contract.outbox.migrate=true")
                .run(context -> {
                    tracer.set(context.getBean(Tracer.class));
                    TransactionalOutbox outbox = context.getBean(TransactionalOutbox.class);

                    Observation.createNotStarted("request", context.getBean(ObservationRegistry.class))
                            .observe(() -> {
                                try (var unused = tracer.get().createBaggageInScope("tenant", "acme")) {
                                    context.getBean(TransactionTemplate.class)
                                            .executeWithoutResult(transaction ->
                                                    outbox.add(PLACED, ORDER).getOrThrow());
                                }
                            });

                    FinishedSpan added = span("add to outbox");
                    assertThat(added.getParentId()).isEqualTo(span("request").getSpanId());
                    assertThat(List.of(
                                    span("publish StoreContract.PLACED"),
                                    span("process StoreContract.BILL"),
                                    span("settle billing")))
                            .extracting(span -> span.getTraceId() + "/" + span.getParentId())
                            .containsOnly(span("request").getTraceId() + "/" + added.getSpanId());
                    assertThat(tenant).hasValue("acme");
                    awaitScrape(
                            context, PUBLISHED_ONCE, state("dispatcher", "running"), "amqp_contract_outbox_parked 0.0");
                });
    }

    @Test
    void aRegistryMayDependOnABeanThatInjectsTheClient(TestBroker broker) {
        withActuator(TestApplications.biller(broker))
                .withBean(NeedsTheClient.class)
                .run(context -> {
                    assertThat(context).hasNotFailed();

                    context.getBean(Client.class).publish(PLACED, ORDER).getOrThrow();

                    awaitScrape(context, PUBLISHED_ONCE);
                    assertThat(span("process StoreContract.BILL").getParentId())
                            .isEqualTo(span("publish StoreContract.PLACED").getSpanId());
                });
    }

    @Test
    void aServiceThatOnlyConsumesIsStillTakenToPublishNothing(TestBroker broker) {
        NarrowPermissionsTest.restricted(withActuator(TestApplications.biller(broker)), broker)
                .run(context -> {
                    assertThat(context).hasNotFailed();
                    awaitScrape(context, state("client", "running"));
                });
    }

    @Test
    void actuatorsOwnSettingsTurnEitherOff(TestBroker broker) {
        ApplicationContextRunner application = withActuator(TestApplications.publisher(broker));

        application
                .withPropertyValues("management.observations.enable.amqp.contract=false")
                .run(context -> {
                    context.getBean(Client.class).publish(PLACED, ORDER).getOrThrow();
                    awaitScrape(context, PUBLISHED_ONCE);
                    assertThat(broker.take("billing", 1).get(0).headers()).doesNotContainKey("traceparent");
                    assertThat(spans).isEmpty();
                });
        application
                .withPropertyValues("management.metrics.enable.amqp.contract=false")
                .run(context -> {
                    context.getBean(Client.class).publish(PLACED, ORDER).getOrThrow();
                    span("publish StoreContract.PLACED");
                    assertThat(scrape(context)).doesNotContain("amqp_contract");
                });
    }

    @Test
    void anApplicationWithNoRegistryBeanGetsNothing(TestBroker broker) {
        TestApplications.publisher(broker)
                .withConfiguration(AutoConfigurations.of(
                        ContractMetricsAutoConfiguration.class, ContractTracingAutoConfiguration.class))
                .run(context -> assertThat(context)
                        .hasSingleBean(Client.class)
                        .doesNotHaveBean(ContractMetrics.class)
                        .doesNotHaveBean(ContractTracing.class)
                        .doesNotHaveBean(ClientCustomizer.class));
    }

    private ApplicationContextRunner withActuator(ApplicationContextRunner application) {
        return application
                .withConfiguration(AutoConfigurations.of(
                        ContractMetricsAutoConfiguration.class,
                        ContractTracingAutoConfiguration.class,
                        MetricsAutoConfiguration.class,
                        CompositeMeterRegistryAutoConfiguration.class,
                        PrometheusMetricsExportAutoConfiguration.class,
                        ObservationAutoConfiguration.class,
                        MicrometerTracingAutoConfiguration.class,
                        BraveAutoConfiguration.class))
                .withPropertyValues("management.tracing.sampling.probability=1")
                .withBean("recorder", SpanReporter.class, () -> spans::add);
    }

    private FinishedSpan span(String name) {
        await().pollInterval(Duration.ofMillis(10))
                .untilAsserted(() ->
                        assertThat(spans).extracting(FinishedSpan::getName).containsOnlyOnce(name));
        return spans.stream()
                .filter(span -> span.getName().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static String state(String role, String state) {
        return "amqp_contract_state{role=\"%s\",state=\"%s\"} 1.0".formatted(role, state);
    }

    private static String scrape(ApplicationContext context) {
        return context.getBean(PrometheusMeterRegistry.class).scrape();
    }

    private static void awaitScrape(ApplicationContext context, String... lines) {
        await().pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(scrape(context)).contains(lines));
    }
}
