package io.github.amqpcontract.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import org.junit.jupiter.api.Test;

/** The test that Getting started shows. */
@AmqpTest
class FirstBillingTest {
    private final Orders.OrderPlaced order = Orders.order("A-1", "10");

    @Test
    void deadLettersWhatItRejects(TestBroker broker) {
        broker.start(Worker.builder(Orders.CONTRACT).partial().handle(Orders.BILL, d -> Handler.reject("no")));
        broker.client(Orders.CONTRACT).publish(Orders.PLACED, order).getOrThrow();
        assertEquals("no", broker.awaitDeadLetter(Orders.BILL).reason());
    }
}
