package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;

@AmqpTest
class HealthTest {
    private static void awaitStatus(HealthIndicator indicator, Status status) {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> indicator.health().getStatus().equals(status));
    }

    @Test
    void followsAnOutageAPauseAndTheEnd(TestBroker broker) {
        Applications.biller(broker).run(context -> {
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
    void aPublisherReportsOnlyItsClient(TestBroker broker) {
        Applications.publisher(broker)
                .run(context -> assertThat(
                                context.getBean(HealthIndicator.class).health().getDetails())
                        .containsOnlyKeys("client"));
    }

    @Test
    void canBeTurnedOff(TestBroker broker) {
        Applications.publisher(broker)
                .withPropertyValues("management.health.amqpcontract.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(HealthIndicator.class));
    }

    @Test
    void actuatorIsOptional(TestBroker broker) {
        Applications.biller(broker)
                .withClassLoader(new FilteredClassLoader("org.springframework.boot.health"))
                .run(context -> assertThat(context).hasSingleBean(Worker.class).doesNotHaveBean(HealthIndicator.class));
    }
}
