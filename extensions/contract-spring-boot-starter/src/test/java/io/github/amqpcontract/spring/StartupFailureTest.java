package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;

@AmqpTest
@ExtendWith(OutputCaptureExtension.class)
class StartupFailureTest {
    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    static final class Forgetful {
        @Bean
        Contract contract() {
            return StoreContract.CONTRACT;
        }

        @Bean
        ContractHandler bill() {
            return ContractHandler.handle(StoreContract.BILL, order -> Result.ok());
        }
    }

    @Test
    void aMissingHandlerStopsTheStartWithAShortReport(TestBroker broker, CapturedOutput log) {
        assertThatRuntimeException()
                .isThrownBy(
                        () -> SpringApplication.run(Forgetful.class, "--spring.rabbitmq.addresses=" + broker.uri()));

        assertThat(log.getAll())
                .containsSubsequence(
                        "APPLICATION FAILED TO START",
                        "StoreContract.SHIP: has no handler",
                        "Action:",
                        "ContractHandler.handle(source, handler)",
                        "amqp-contract.worker.partial=true")
                .contains("StoreContract.QUOTE: has no handler")
                .doesNotContain("StoreContract.BILL", "\tat ");
        await().atMost(Duration.ofSeconds(30)).until(() -> broker.connections() == 0);
    }

    @Test
    void anEnabledWorkerInsistsOnItsHandlers(TestBroker broker) {
        TestApplications.publisher(broker)
                .withPropertyValues("amqp-contract.worker.enabled=true")
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("StoreContract.BILL: has no handler"));
    }

    @Test
    void handlersNeedAContract(TestBroker broker) {
        TestApplications.bare("spring.rabbitmq.addresses=" + broker.uri())
                .withBean(ContractHandler.class, () -> ContractHandler.handle(StoreContract.BILL, order -> Result.ok()))
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("has handlers, but no contract"));
    }

    @Test
    void aBrokenContractIsReported(TestBroker broker) {
        TestApplications.bare("spring.rabbitmq.addresses=" + broker.uri())
                .withBean(Contract.class, () -> Contract.of(StoreContract.PLACED))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("externalConsumers()"));
    }

    @Test
    void verifyingFailsOnAnEmptyBroker(TestBroker broker) {
        TestApplications.publisher(broker)
                .withPropertyValues("amqp-contract.topology=verify")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("shop"));
    }
}
