package io.github.amqpcontract.otel;

import static java.time.Duration.ofMillis;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.NotBlank;

/** The contract that the tests trace. */
public final class TracedShop {
    public record Order(@NotBlank String id, String region) {}

    public record Ship(String orderId) {}

    public record Note(@Header("traceparent") String trace) {}

    public record Quote(@NotBlank String sku) {}

    public record Price(long cents) {}

    public record UnknownSku(String sku) {}

    static final Exchange ORDERS = Exchange.topic("orders");
    static final Queue BILLING = Queue.classic("billing")
            .retry(Retry.ttlBackoff().maxRetries(2).initialDelay(ofMillis(10)).multiplier(1))
            .deadLetterQueue();

    public static final Event<Order> PLACED = Event.of(ORDERS, "order.{region}.placed", Order.class);
    public static final Event<Note> NOTED =
            Event.of(ORDERS, "order.noted", Note.class).externalConsumers();
    public static final Subscription<Order> BILL = PLACED.consumedBy(BILLING);
    public static final Command<Ship> SHIP =
            Command.of(ORDERS, "order.ship", Queue.classic("shipping").dropPoison(), Ship.class);
    public static final Rpc<Quote, Price, UnknownSku> QUOTE =
            Rpc.of(Queue.classic("quotes").dropPoison(), Quote.class, Price.class, UnknownSku.class);

    public static final Contract CONTRACT = Contract.of(TracedShop.class);

    static final Order ORDER = new Order("A-1", "eu");

    private TracedShop() {}
}
