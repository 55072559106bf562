package io.github.amqpcontract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** One subscription whose type is the sealed interface of several events. */
class SealedSubscriptionTest {
    public sealed interface OrderEvent {}

    public record Placed(String id, String region) implements OrderEvent {}

    public record Shipped(String id) implements OrderEvent {}

    public record Cancelled(String id) implements OrderEvent {}

    public record Refund(String id) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Queue AUDIT = Queue.quorum("audit").deadLetterQueue();
    private static final Event<Placed> PLACED = Event.of(ORDERS, "order.{region}.placed", Placed.class);
    private static final Event<Shipped> SHIPPED = Event.of(ORDERS, "order.shipped", Shipped.class);
    private static final Event<Cancelled> CANCELLED = Event.of(ORDERS, "order.cancelled", Cancelled.class);

    public static final Subscription<OrderEvent> EVERYTHING =
            Event.of(ORDERS, "order.any", OrderEvent.class).consumedBy(AUDIT, "order.#");

    private static final Contract CONTRACT = Contract.of(PLACED, SHIPPED, CANCELLED, EVERYTHING);

    private static Result<OrderEvent, ValidationError> decode(Encoded message) {
        return CONTRACT.check().getOrThrow().schemaOf(EVERYTHING).decode(message);
    }

    private static <T> Encoded encode(Route<T> route, T payload) {
        return route.message(payload).encode().getOrThrow();
    }

    @Test
    void theKeyTellsCasesApartWhoseBodiesAreTheSame() {
        assertThat(CONTRACT.check().getOrThrow().casesOf(EVERYTHING)).containsExactly(PLACED, SHIPPED, CANCELLED);
        assertThat(decode(encode(PLACED, new Placed("A", "eu"))).getOrThrow()).isEqualTo(new Placed("A", "eu"));
        assertThat(decode(encode(SHIPPED, new Shipped("A"))).getOrThrow()).isEqualTo(new Shipped("A"));
        assertThat(decode(encode(CANCELLED, new Cancelled("A"))).getOrThrow()).isEqualTo(new Cancelled("A"));
        assertThat(decode(encode(EVERYTHING.route(), new Cancelled("A"))).getOrThrow())
                .isEqualTo(new Cancelled("A"));
    }

    @Test
    void aRetryIsDecodedByItsFirstKey() {
        Encoded retry = encode(SHIPPED, new Shipped("A")).toBuilder()
                .to("", "audit")
                .header("x-original-routing-key", "order.shipped")
                .build();

        assertThat(decode(retry).getOrThrow()).isEqualTo(new Shipped("A"));
    }

    @Test
    void aKeyOfNoEventIsRefusedByName() {
        Encoded foreign = encode(SHIPPED, new Shipped("A")).toBuilder()
                .to("orders", "order.lost")
                .build();

        assertThat(decode(foreign).toString()).contains("Err", "order.lost", "belongs to no event");
    }

    @Test
    void theCheckRefusesAnotherTypeAndKeysThatCouldBeConfused() {
        assertThat(CONTRACT.and(Contract.of(Event.of(ORDERS, "order.refunded", Refund.class)))
                        .check()
                        .toString())
                .contains("would also receive");
        assertThat(CONTRACT.and(Contract.of(Event.of(ORDERS, "order.{id}", Shipped.class)))
                        .check()
                        .toString())
                .contains("cannot tell", "order.cancelled");
    }

    @Test
    void aSubscriptionOfBytesMayReceiveAnything() {
        Subscription<byte[]> raw = Event.of(ORDERS, "order.any", Schema.bytes()).consumedBy(AUDIT, "#");

        assertThat(Contract.of(PLACED, SHIPPED, raw).check().isOk()).isTrue();
    }
}
