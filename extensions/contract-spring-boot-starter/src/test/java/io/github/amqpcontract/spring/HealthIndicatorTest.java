package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;

@AmqpTest
class HealthIndicatorTest {
    private static final String BEAN = "amqpContractHealthIndicator";
    private static final String BOOT_4_PACKAGE = "org.springframework.boot.health";

    private static void awaitStatus(HealthIndicator indicator, Status status) {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> indicator.health().getStatus().equals(status));
    }

    @Test
    void followsAnOutageAPauseAndTheEnd(TestBroker broker) {
        TestApplications.biller(broker).run(context -> {
            HealthIndicator indicator = context.getBean(HealthIndicator.class);
            assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);

            try (var outage = broker.faults().refuseConnections()) {
                awaitStatus(indicator, Status.DOWN);
                assertThat(indicator.health().getDetails().toString())
                        .contains("state=RECOVERING", "cause=")
                        .doesNotContain("guest:guest");
            }
            awaitStatus(indicator, Status.UP);

            context.getBean(Worker.class).pause();
            assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);
            assertThat(indicator.health().getDetails().get("worker")).asString().contains("PAUSED");

            context.stop();
            assertThat(indicator.health().getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
        });
    }

    @Test
    void aWorkerThatHoldsUpOneMessageIsUpAndNamesIt(TestBroker broker) {
        Health held = Health.of(Health.State.DEGRADED, "the message A-1 is postponed");
        Worker worker = (Worker) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Worker.class},
                (self, method, arguments) -> method.getName().equals("health") ? held : method.invoke(this, arguments));

        TestApplications.publisher(broker)
                .withInitializer(context -> context.getBeanFactory().registerSingleton("worker", worker))
                .run(context -> {
                    var health = context.getBean(HealthIndicator.class).health();

                    assertThat(health.getStatus()).isEqualTo(Status.UP);
                    assertThat(health.getDetails().get("worker")).asString().contains("DEGRADED", "A-1");
                });
    }

    @Test
    void aPublisherReportsOnlyItsClient(TestBroker broker) {
        TestApplications.publisher(broker)
                .run(context -> assertThat(
                                context.getBean(HealthIndicator.class).health().getDetails())
                        .containsOnlyKeys("client"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqpcontract", "defaults"})
    void canBeTurnedOff(String name, TestBroker broker) {
        TestApplications.publisher(broker)
                .withPropertyValues("management.health." + name + ".enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(BEAN));
    }

    @Test
    void reportsToTheActuatorOfSpringBoot3(TestBroker broker) {
        TestApplications.biller(broker)
                .withClassLoader(new FilteredClassLoader(BOOT_4_PACKAGE))
                .withPropertyValues(
                        "management.health.defaults.enabled=false", "management.health.amqpcontract.enabled=true")
                .run(context -> {
                    var health = context.getBean(BEAN, org.springframework.boot.actuate.health.HealthIndicator.class)
                            .health();
                    assertThat(health.getStatus()).hasToString("UP");
                    assertThat(health.getDetails()).containsOnlyKeys("client", "worker");
                });
    }

    @Test
    void aServiceThatOnlyConsumesCanDoWithoutAClient(TestBroker broker) {
        TestApplications.biller(broker)
                .withPropertyValues("amqp-contract.client.enabled=false")
                .run(context -> assertThat(
                                context.getBean(HealthIndicator.class).health().getDetails())
                        .containsOnlyKeys("worker"));
    }

    @Test
    void actuatorIsOptional(TestBroker broker) {
        TestApplications.biller(broker)
                .withClassLoader(new FilteredClassLoader(BOOT_4_PACKAGE, "org.springframework.boot.actuate"))
                .run(context -> assertThat(context).hasSingleBean(Worker.class).doesNotHaveBean(BEAN));
    }
}
