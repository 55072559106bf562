package io.github.amqpcontract.examples;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.examples.Orders.OrderPlaced;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/** Four orders: one billed, one billed on a retry, one dead-lettered and one refused as invalid. */
final class OrdersDemo {
    private static final BigDecimal CARD_LIMIT = new BigDecimal("1000");

    private OrdersDemo() {}

    static void play(TestBroker broker, DemoTranscript transcript) {
        broker.declare(Orders.CONTRACT);
        String uri = broker.uri();
        Worker worker = Worker.builder(Orders.CONTRACT)
                .uri(uri)
                .partial()
                .handle(Orders.BILL, delivery -> bill(delivery, transcript))
                .start()
                .getOrThrow();
        try (worker;
                Client client =
                        Client.builder(Orders.CONTRACT).uri(uri).connect().getOrThrow()) {
            for (OrderPlaced order : List.of(
                    Orders.order("A-1", "25.00"), Orders.order("A-2", "40.00"), Orders.order("A-3", "9000.00"))) {
                client.publish(Orders.PLACED, order).getOrThrow();
                broker.advance(Duration.ofMinutes(1)); // past any retry
            }
            DeadLetter letter = broker.awaitDeadLetter(Orders.BILL);
            transcript.tell("A-3: dead-lettered from " + letter.queue().orElseThrow() + ": " + letter.reason());

            String outcome = client.publish(Orders.PLACED, Orders.order("A-4", "-5.00"))
                    .match(
                            confirmed -> "sent as " + confirmed.messageId(),
                            invalid -> "refused as invalid, and never sent: " + invalid,
                            defect -> "not confirmed: " + defect.getMessage());
            transcript.tell("A-4: " + outcome);
        }
        transcript.check(
                "A-1: billed 25.00 on attempt 1",
                "A-2: the payment gateway is down; retrying",
                "A-2: billed 40.00 on attempt 2",
                "A-3: dead-lettered from billing: 9000.00 is over the card's limit",
                "A-4: refused as invalid, and never sent: total: must be greater than 0");
    }

    private static Result<Void, HandlerError> bill(Delivery<OrderPlaced> delivery, DemoTranscript transcript) {
        OrderPlaced order = delivery.payload();
        if (order.total().compareTo(CARD_LIMIT) > 0) {
            return Handler.reject(order.total() + " is over the card's limit");
        }
        if (order.orderId().equals("A-2") && delivery.attempt() == 1) {
            transcript.tell("A-2: the payment gateway is down; retrying");
            return Handler.retry("gateway down");
        }
        transcript.tell(order.orderId() + ": billed " + order.total() + " on attempt " + delivery.attempt());
        return Result.ok();
    }
}
