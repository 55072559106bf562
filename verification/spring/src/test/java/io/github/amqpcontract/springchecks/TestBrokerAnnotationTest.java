package io.github.amqpcontract.springchecks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.spring.ContractHandler;
import io.github.amqpcontract.springchecks.BillingContract.OrderPlaced;
import io.github.amqpcontract.springtest.AutoConfigureTestBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;

@SpringBootTest(
        classes = {SpringApplications.AutoConfigured.class, TestBrokerAnnotationTest.Rejecting.class},
        properties = SpringApplications.NO_DATABASE)
@AutoConfigureTestBroker
class TestBrokerAnnotationTest {
    @Test
    void aRejectedOrderIsDeadLettered(TestBroker broker) {
        broker.publish(BillingContract.BILL.route(), new OrderPlaced("A-1", Instant.now()));

        assertThat(broker.awaitDeadLetter(BillingContract.BILL).reason()).contains("no such customer");
    }

    @Test
    void theBeanIsTheSameBrokerAndSpringAmqpIsOnItToo(
            TestBroker broker, @Autowired TestBroker bean, @Autowired RabbitTemplate template) {
        broker.declare(Contract.of(Queue.classic("other")));

        template.convertAndSend("other", "hello");

        assertThat(bean).isSameAs(broker);
        broker.awaitDepth("other", 1);
    }

    static class Rejecting {
        @Bean
        Contract contract() {
            return BillingContract.CONTRACT;
        }

        @Bean
        ContractHandler bill() {
            return ContractHandler.handle(BillingContract.BILL, delivery -> Handler.reject("no such customer"));
        }
    }
}
