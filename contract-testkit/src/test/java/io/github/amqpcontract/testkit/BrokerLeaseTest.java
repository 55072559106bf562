package io.github.amqpcontract.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

@AmqpTest
class BrokerLeaseTest {
    @Test
    @ExclusiveBroker
    void noOtherTestStartsWhileAnExclusiveOneRuns(TestBroker broker) throws InterruptedException {
        var lease = new AtomicReference<BrokerLease>();
        var otherTest = new Thread(() -> lease.set(new BrokerLease(BrokerLease.Kind.SHARED)));
        otherTest.start();
        await().until(() -> otherTest.getState() == Thread.State.WAITING);
        assertThat(lease.get()).isNull();

        broker.close();

        otherTest.join();
        lease.get().release();
    }
}
