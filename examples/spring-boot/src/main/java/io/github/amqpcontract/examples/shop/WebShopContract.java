package io.github.amqpcontract.examples.shop;

import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;

/** The contract. It knows nothing of Spring. */
public final class WebShopContract {
    public record Order(
            @MessageId @NotBlank String id, @Positive long cents) {}

    static final Queue BILLING =
            Queue.quorum("shop-billing").retry(Retry.ttlBackoff()).deadLetterQueue();

    public static final Event<Order> PLACED = Event.of(Exchange.topic("shop"), "order.placed", Order.class);
    public static final Subscription<Order> BILL = PLACED.consumedBy(BILLING);

    private WebShopContract() {}
}
