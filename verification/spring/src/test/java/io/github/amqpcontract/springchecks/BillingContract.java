package io.github.amqpcontract.springchecks;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import java.time.Instant;

public final class BillingContract {
    public record OrderPlaced(String id, Instant at) {}

    public record InvoiceIssued(String orderId) {}

    static final Exchange ORDERS = Exchange.topic("orders").existing();
    static final Queue BILLING =
            Queue.classic("billing").existing().retry(Retry.ttlBackoff()).deadLetterQueue();

    public static final Subscription<OrderPlaced> BILL =
            Event.of(ORDERS, "order.placed", OrderPlaced.class).consumedBy(BILLING);
    public static final Event<InvoiceIssued> ISSUED =
            Event.of(ORDERS, "invoice.issued", InvoiceIssued.class).externalConsumers();

    public static final Contract CONTRACT = Contract.of(BillingContract.class).compatibleWithSpringAmqp();

    private BillingContract() {}
}
