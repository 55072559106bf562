package io.github.amqpcontract.examples;

import io.github.amqpcontract.Key;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.examples.Orders.Ship;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.Worker;
import java.util.Locale;

/** An interceptor names the sender of each message, and a middleware insists on one. */
final class MiddlewareDemo {
    private MiddlewareDemo() {}

    static void play(TestBroker broker, DemoTranscript transcript) {
        Key<String> sender = Key.named("sender");
        Middleware<Object> requireSender =
                (delivery, next) -> delivery.headers().get("x-sender") instanceof String name
                        ? next.apply(delivery.with(sender, name))
                        : Handler.reject("no sender");
        Middleware<Ship> upperCase = (delivery, next) -> next.apply(
                delivery.withPayload(new Ship(delivery.payload().orderId().toUpperCase(Locale.ROOT))));

        Worker.Builder shipping = Worker.builder(Orders.CONTRACT)
                .partial()
                .use(requireSender)
                .use(Orders.SHIP, upperCase)
                .handle(Orders.SHIP, delivery -> {
                    transcript.tell("shipping " + delivery.payload().orderId() + " for "
                            + delivery.context(sender).orElseThrow());
                    return Result.ok();
                });
        broker.start(shipping);

        Client.Builder checkout = Client.builder(Orders.CONTRACT)
                .interceptPublish((message, next) -> next.apply(message.withHeader("x-sender", "checkout")));
        broker.connect(checkout).publish(Orders.SHIP, new Ship("a-1")).getOrThrow();
        broker.awaitQuiet();

        broker.client(Orders.CONTRACT).publish(Orders.SHIP, new Ship("a-2")).getOrThrow();
        transcript.tell("dead-lettered: " + broker.awaitDeadLetter(Orders.SHIP).reason());

        transcript.check("shipping A-1 for checkout", "dead-lettered: no sender");
    }
}
