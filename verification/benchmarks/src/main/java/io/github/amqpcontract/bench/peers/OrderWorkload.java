package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import java.util.List;

/** Where orders go, and how large they are. Every peer uses the queue as this library declares it. */
public record OrderWorkload(Command<Order> orders, List<Order.Line> lines) {
    public static final OrderWorkload QUORUM = of(Queue.quorum("orders").retry(Retry.immediateRequeue()));
    public static final OrderWorkload CLASSIC = of(Queue.classic("orders").retry(Retry.immediateRequeue()));
    public static final OrderWorkload LARGE = new OrderWorkload(QUORUM.orders, Order.MANY_LINES);
    public static final OrderWorkload PARTITIONED =
            of(Queue.quorum("orders").partitions(8)).byCustomer();

    public static OrderWorkload of(Queue queue) {
        return new OrderWorkload(
                Command.of(Exchange.direct("shop"), "order", queue.deadLetterQueue(), Order.class), Order.THREE_LINES);
    }

    /** Its messages carry the partition of their customer, whether or not the queue has partitions. */
    public OrderWorkload byCustomer() {
        return new OrderWorkload(orders.partitionedBy("customer"), lines);
    }

    public Contract contract() {
        return Contract.of(orders);
    }

    public Order order(int number) {
        return Order.numbered(number, lines);
    }

    String exchange() {
        return orders.exchange().name();
    }

    String key() {
        return orders.routingKey();
    }

    String queue() {
        return orders.queue().name();
    }
}
