package io.github.amqpcontract.dlq;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.testkit.TestBroker;
import java.util.List;
import java.util.stream.IntStream;

/** A contract, and dead letters as its workers leave them. */
final class BillingLetters {
    record Order(String id) {}

    static final String DLQ = "billing.dlq";
    static final Event<Order> PLACED = Event.of(Exchange.topic("orders"), "order.placed", Order.class);
    static final Subscription<Order> BILL = PLACED.consumedBy(Queue.quorum("billing")
            .retry(Retry.immediateRequeue().maxRetries(1))
            .deadLetterQueue());
    static final Subscription<Order> AUDIT =
            PLACED.consumedBy(Queue.quorum("audit").deadLetterQueue());
    static final Contract CONTRACT = Contract.of(BILL, AUDIT);

    private BillingLetters() {}

    static Encoded.Builder letter(String id) {
        return Encoded.builder("", DLQ)
                .messageId(id)
                .body(("{\"id\":\"" + id + "\"}").getBytes(UTF_8))
                .header("x-failed-queue", "billing")
                .header("x-failure-kind", "rejected")
                .header("x-last-error", "no card")
                .header("x-original-routing-key", "order.placed")
                .header("x-original-exchange", "orders")
                .header("x-failed-at", System.currentTimeMillis());
    }

    /** Puts this many letters into the dead-letter queue, and gives their ids. */
    static List<String> fill(TestBroker broker, int count) {
        List<String> ids = IntStream.range(0, count).mapToObj(n -> "m" + n).toList();
        ids.forEach(id -> broker.publish(letter(id).build()));
        return ids;
    }

    /** Many tests declare a delivery limit of 0, so that a letter which is handed back shows as lost. */
    static DeadLetterQueue open(TestBroker broker) {
        return cautious(broker).acceptRisk();
    }

    static DeadLetterQueue cautious(TestBroker broker) {
        return DeadLetterQueue.of(Connections.builder().uri(broker.uri()).build(), DLQ);
    }

    static List<String> takeIds(TestBroker broker, String queue) {
        return broker.takeAll(queue).stream()
                .map(message -> message.messageId().orElseThrow())
                .toList();
    }
}
