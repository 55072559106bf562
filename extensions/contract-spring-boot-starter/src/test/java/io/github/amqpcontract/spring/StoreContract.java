package io.github.amqpcontract.spring;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.NotBlank;

/** The tests' contract. */
public final class StoreContract {
    public record Order(@NotBlank String id) {}

    public record Price(long cents) {}

    static final Exchange SHOP = Exchange.topic("shop");

    public static final Event<Order> PLACED = Event.of(SHOP, "order.placed", Order.class);
    public static final Subscription<Order> BILL =
            PLACED.consumedBy(Queue.classic("billing").deadLetterQueue());
    public static final Command<Order> SHIP =
            Command.of(SHOP, "order.ship", Queue.classic("shipping").dropPoison(), Order.class);
    public static final Rpc<Order, Price, Void> QUOTE =
            Rpc.of(Queue.classic("quotes").dropPoison(), Order.class, Price.class);

    public static final Contract CONTRACT = Contract.of(StoreContract.class);

    private StoreContract() {}
}
