package com.example;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import jakarta.validation.constraints.Email;

public final class SampleOrders {
    public record Ship(String orderId, @Email String contact) {}

    public static final Command<Ship> SHIP =
            Command.of(Exchange.topic("orders"), "order.ship", Queue.quorum("shipping").dropPoison(), Ship.class);
}
