package io.github.amqpcontract.testkit;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import java.time.Duration;

/** The contract of the testkit's own tests. */
public final class Checkout {
    public record Order(String id, String region) {}

    static final Queue BILLING = Queue.quorum("billing")
            .retry(Retry.ttlBackoff().maxRetries(1).initialDelay(Duration.ofMillis(300)))
            .deadLetterQueue();

    public static final Event<Order> PLACED = Event.of(Exchange.topic("orders"), "order.{region}.placed", Order.class);
    public static final Subscription<Order> BILL = PLACED.consumedBy(BILLING);

    static final Contract CONTRACT = Contract.of(Checkout.class);

    private Checkout() {}
}
