package io.github.amqpcontract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the check makes of raw arguments, missing keys, plugins' exchanges and queues that are declared elsewhere. */
class RoutingCheckTest {
    public record Order(String id) {}

    public record Refund(String id) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Exchange DLX = Exchange.topic("dlx");
    private static final Queue QUEUE = Queue.quorum("q").deadLetterQueue();
    private static final Queue DEAD = Queue.quorum("dead");
    private static final Event<Order> PLACED = Event.of(ORDERS, "order.placed", Order.class);

    private static String problems(Part... parts) {
        return Contract.of(parts).check().match(topology -> "", ContractError::toString, Throwable::toString);
    }

    private static String warnings(Contract contract) {
        return contract.check().getOrThrow().warnings().stream()
                .map(Object::toString)
                .collect(Collectors.joining("\n"));
    }

    @Test
    void followsARawAlternateExchange() {
        Exchange main = ORDERS.argument("alternate-exchange", "rest");
        Exchange rest = Exchange.fanout("rest");
        Event<Order> placed = Event.of(main, "order.placed", Order.class);
        Subscription<Refund> refunds = Event.of(rest, "", Refund.class).consumedBy(QUEUE);

        assertThat(problems(placed, Binding.of(rest, DEAD, ""))).isEmpty();
        assertThat(problems(placed, rest)).contains("reaches no queue");
        assertThat(problems(placed.externalConsumers(), refunds)).contains("would also receive");
    }

    @Test
    void followsARawDeadLetterExchange() {
        Queue raw = Queue.quorum("q").argument("x-dead-letter-exchange", "dlx");
        Queue direct =
                Queue.quorum("q").argument("x-dead-letter-exchange", "").argument("x-dead-letter-routing-key", "dead");

        Topology topology = Contract.of(PLACED.consumedBy(raw), Binding.of(DLX, DEAD, "#"))
                .check()
                .getOrThrow();

        assertThat(topology.deadLetterQueues(raw)).containsExactly(DEAD);
        assertThat(topology.warnings()).isEmpty();
        assertThat(problems(PLACED.consumedBy(raw), Binding.of(DLX, DEAD, "refund.#")))
                .contains("would not route");
        assertThat(problems(PLACED.consumedBy(direct), DEAD)).isEmpty();
        assertThat(problems(PLACED.consumedBy(direct))).contains("would not route");
        assertThat(warnings(Contract.of(PLACED.consumedBy(raw)))).contains("are not in the contract");
    }

    @Test
    void aQueueThatOnlyPassesMessagesOnStillPassesAndDeclaresNothingNew() {
        Queue delay = Queue.quorum("delay").argument("x-dead-letter-exchange", "dlx");
        Contract contract = Contract.of(Binding.of(ORDERS, delay, "#"), Binding.of(DLX, DEAD, "order.#"));

        assertThat(warnings(contract)).contains("would not route");
        assertThat(contract.check().getOrThrow().bindings()).hasSize(2);
        assertThat(contract.check().getOrThrow().deadLetterQueues(delay)).isEmpty();
    }

    @Test
    void refusesANullKeyWhereTheKeyCounts() {
        Stream.of(
                        Event.of(ORDERS, null, Order.class).consumedBy(QUEUE),
                        Event.of(ORDERS, "", Order.class).consumedBy(QUEUE, null),
                        Command.of(ORDERS, null, QUEUE, Order.class),
                        Command.external(ORDERS, null, Order.class),
                        Binding.of(ORDERS, DEAD, null))
                .forEach(part -> assertThat(problems(part)).contains("null for its key"));
        assertThat(problems(Command.of(Exchange.fanout("all"), null, QUEUE, Order.class)))
                .isEmpty();
        assertThat(warnings(Contract.of(Command.of(ORDERS, "", QUEUE, Order.class))))
                .isEmpty();
    }

    @Test
    void namesThePatternsThatAnUnroutableEventMisses() {
        assertThat(problems(PLACED, Binding.of(ORDERS, DEAD, "orders.#"), Binding.of(ORDERS, DEAD, "order.*.placed")))
                .contains("reaches no queue", "bound on \"orders.#\", \"order.*.placed\".");
        assertThat(problems(PLACED)).contains("Nothing is bound");
    }

    @Test
    void warnsOfDeadLettersThatATypeScriptWorkerWouldLose() {
        Queue queue = Queue.quorum("q").retry(Retry.ttlBackoff()).deadLetter(DLX);
        Contract narrow = Contract.of(PLACED.consumedBy(queue), Binding.of(DLX, DEAD, "order.#"));

        assertThat(warnings(narrow.compatibleWithTypeScript())).contains("a TypeScript worker on queue \"q\"");
        assertThat(warnings(narrow)).isEmpty();
        assertThat(warnings(narrow.and(Contract.of(Binding.of(DLX, DEAD, "q"))).compatibleWithTypeScript()))
                .doesNotContain("TypeScript worker");
    }

    @Test
    void anExternalCommandDeclaresItsWayAndNoQueue() {
        Topology topology = Contract.of(
                        Command.external(ORDERS, "ship.{id}", Order.class).via(Exchange.topic("sales")))
                .check()
                .getOrThrow();

        assertThat(topology.queues()).isEmpty();
        assertThat(topology.warnings()).isEmpty();
        assertThat(topology.bindings()).containsExactly(Binding.between(Exchange.topic("sales"), ORDERS, "ship.*"));
    }

    @Test
    void aPluginsExchangeKeepsItsBindingKeysAndNeedsAType() {
        Event<Order> hashed = Event.of(Exchange.ofType("spread", "x-consistent-hash"), "{id}", Order.class);

        assertThat(Contract.of(hashed.consumedBy(QUEUE, "10"))
                        .check()
                        .getOrThrow()
                        .bindings())
                .extracting(Binding::key)
                .contains("10");
        assertThat(problems(Exchange.ofType("x", null))).contains("has the type");
        assertThat(Exchange.ofType("orders", "topic")).isEqualTo(ORDERS);
    }

    @Test
    void everyFactoryTakesASchemaAndReportsANullOne() {
        Schema<Order> none = null;

        Stream.of(
                        Event.of(ORDERS, "k", none).externalConsumers(),
                        Command.of(ORDERS, "k", QUEUE, none),
                        Command.of(QUEUE, none),
                        Command.external(ORDERS, "k", none),
                        Rpc.of(QUEUE, Schema.text(), none),
                        Rpc.of(QUEUE, Schema.text(), Schema.text(), none))
                .forEach(part -> assertThat(problems(part)).contains("null"));
        assertThat(Event.of(ORDERS, "order.placed", Schema.of(Order.class))).isEqualTo(PLACED);
    }
}
