package io.github.amqpcontract.micrometer;

import static java.time.Duration.ofMillis;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.NotBlank;

/** The contract that the tests measure. */
public final class MeteredShop {
    public record Order(@NotBlank String id, String region) {}

    public record Ship(String orderId) {}

    public record Quote(@NotBlank String sku) {}

    public record Price(long cents) {}

    public record UnknownSku(String sku) {}

    static final Exchange ORDERS = Exchange.topic("orders");
    static final Queue BILLING = Queue.classic("billing")
            .retry(Retry.ttlBackoff().maxRetries(1).initialDelay(ofMillis(10)))
            .deadLetterQueue();

    public static final Event<Order> PLACED = Event.of(ORDERS, "order.{region}.placed", Order.class);
    public static final Subscription<Order> BILL = PLACED.consumedBy(BILLING);
    public static final Command<Ship> SHIP =
            Command.of(ORDERS, "order.ship", Queue.classic("shipping").dropPoison(), Ship.class);
    public static final Rpc<Quote, Price, UnknownSku> QUOTE =
            Rpc.of(Queue.classic("quotes").dropPoison(), Quote.class, Price.class, UnknownSku.class);

    public static final Contract CONTRACT = Contract.of(MeteredShop.class);

    static final Order ORDER = new Order("A-1", "eu");

    private MeteredShop() {}

    static Encoded.Builder encoded(Order order) {
        return PLACED.message(order).encode().getOrThrow().toBuilder();
    }
}
