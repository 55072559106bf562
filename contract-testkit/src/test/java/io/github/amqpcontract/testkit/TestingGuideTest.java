package io.github.amqpcontract.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.Checkout.Order;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The examples of docs/testing.md. */
@AmqpTest
class TestingGuideTest {
    @Test
    void deadLettersWhatItRejects(TestBroker broker) {
        broker.start(Worker.builder(Checkout.CONTRACT).handle(Checkout.BILL, delivery -> Handler.reject("no card")));

        broker.publish(Checkout.PLACED, new Order("A-1", "eu"));

        assertEquals("no card", broker.awaitDeadLetter(Checkout.BILL).reason());
    }

    @Test
    void announcesAnOrder(TestBroker broker) {
        Client client = broker.client(Checkout.CONTRACT);
        Tap<Order> placed = broker.tap(Checkout.PLACED);

        client.publish(Checkout.PLACED, new Order("A-1", "eu")).getOrThrow();

        assertEquals("A-1", placed.await().id());
    }

    @Test
    void billsOnceWhatComesTwice(TestBroker broker) {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        List<String> bills = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(Checkout.CONTRACT).handle(Checkout.BILL, delivery -> {
            if (seen.add(delivery.messageId().orElseThrow())) {
                bills.add(delivery.payload().id());
            }
            return Result.ok();
        }));

        try (var twice = broker.faults().deliverTwice()) {
            broker.publish(Checkout.PLACED, new Order("A-1", "eu"));
            broker.awaitQuiet();
        }

        assertEquals(List.of("A-1"), bills);
    }

    @Test
    @ExclusiveBroker
    void givesUpWhileTheBrokerIsOutOfMemory(TestBroker broker) {
        Client client = broker.connect(Client.builder(Checkout.CONTRACT).publishTimeout(Duration.ofMillis(500)));

        try (var alarm = broker.faults().memoryAlarm()) {
            assertTrue(client.publish(Checkout.PLACED, new Order("A-1", "eu")).isDefect());
        }
    }
}
