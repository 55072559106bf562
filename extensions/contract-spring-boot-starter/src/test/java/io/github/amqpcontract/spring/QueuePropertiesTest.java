package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@AmqpTest
class QueuePropertiesTest {
    private static final String QUEUES = "amqp-contract.worker.queues.";

    @Test
    void theyWinOverTheOptionsInCode(TestBroker broker) {
        CountDownLatch never = new CountDownLatch(1);
        Handler<StoreContract.Order> stuck = delivery -> {
            never.await();
            return Result.ok();
        };
        TestApplications.publisher(broker)
                .withBean(
                        ContractHandler.class,
                        () -> ContractHandler.handle(
                                StoreContract.BILL,
                                stuck,
                                options -> options.concurrency(7).prefetch(50).handlerTimeout(Duration.ofDays(1))))
                .withPropertyValues(
                        "amqp-contract.worker.partial=true",
                        QUEUES + "billing.concurrency=1",
                        QUEUES + "billing.prefetch=2",
                        QUEUES + "[billing].handler-timeout=2s",
                        QUEUES + "shipping.prefetch=3")
                .run(context -> {
                    for (int n = 0; n < 5; n++) {
                        broker.publish(StoreContract.PLACED, new StoreContract.Order("A-" + n));
                    }

                    assertThat(context.getBean(Worker.class).concurrency(StoreContract.BILL.queue()))
                            .isOne();
                    broker.awaitDepth("billing", 3);
                    assertThat(broker.awaitDeadLetter(StoreContract.BILL).reason())
                            .contains("2");
                    never.countDown();
                });
    }

    @ParameterizedTest
    @CsvSource({
        "biling.prefetch=5, no such queue to consume",
        "[billing.dlq].prefetch=5, no such queue to consume",
        "billing.eu.prefetch=5, in brackets",
        "billing.prefech=5, prefech",
        "billing.prefetch=0, Give 1 to 65535"
    })
    void aMistakeStopsTheStart(String setting, String report, TestBroker broker) {
        TestApplications.biller(broker)
                .withPropertyValues(QUEUES + setting)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining(report));
    }
}
