package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import org.junit.jupiter.api.Test;

@AmqpTest
class ShopServiceTest {
    private final ShopOrders.OrderPlaced order = ShopService.order("A-1", 10);

    @Test
    void deadLettersWhatItRejects(TestBroker broker) {
        broker.start(Worker.builder(ShopOrders.CONTRACT).partial().handle(ShopOrders.BILL, d -> Handler.reject("no")));
        broker.client(ShopOrders.CONTRACT).publish(ShopOrders.PLACED, order).getOrThrow();
        assertEquals("no", broker.awaitDeadLetter(ShopOrders.BILL).reason());
    }

    @Test
    void runsOnThePathThatWasAskedFor() {
        assertEquals(
                Boolean.getBoolean("expected.module"), Worker.class.getModule().isNamed());
    }
}
