package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import org.junit.jupiter.api.Test;

@AmqpTest
class BillingTest {
    private final Orders.OrderPlaced order = Main.order("A-1", 10);

    @Test
    void deadLettersWhatItRejects(TestBroker broker) {
        broker.start(Worker.builder(Orders.CONTRACT).partial().handle(Orders.BILL, d -> Handler.reject("no")));
        broker.client(Orders.CONTRACT).publish(Orders.PLACED, order).getOrThrow();
        assertEquals("no", broker.awaitDeadLetter(Orders.BILL).reason());
    }

    @Test
    void runsOnThePathThatWasAskedFor() {
        assertEquals(
                Boolean.getBoolean("expected.module"), Worker.class.getModule().isNamed());
    }
}
