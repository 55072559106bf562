package io.github.amqpcontract.tools;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import java.util.List;
import org.junit.jupiter.api.Test;

class TopologyChangesTest {
    record Placed(String region, String shop) {}

    record Paid(int cents) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Queue WORK = Queue.quorum("work").deadLetterQueue();
    private static final Queue OTHER = Queue.quorum("other").deadLetterQueue();
    private static final Event<Placed> PLACED = Event.of(ORDERS, "order.{region}.placed", Placed.class);
    private static final Event<Paid> PAID = Event.of(ORDERS, "payment.made", Paid.class);
    private static final Subscription<Placed> BILL = PLACED.consumedBy(WORK);

    @Test
    void aRouteMayNotMoveToAnotherKeyOrExchange() {
        assertThat(changes(
                        BILL,
                        Event.of(ORDERS, "order.{region}.created", Placed.class).consumedBy(WORK)))
                .containsExactly("route-moved Placed: old producers, old consumers");
        assertThat(changes(
                        BILL,
                        Event.of(Exchange.topic("sales"), PLACED.routingKey(), Placed.class)
                                .consumedBy(WORK)))
                .containsExactly("route-moved Placed: old producers, old consumers");
    }

    @Test
    void aKeyMayNotBeFilledFromAnotherFieldButItsComponentMayBeRenamed() {
        record Reworded(@JsonProperty("region") String area, String shop) {}

        assertThat(changes(
                        BILL,
                        Event.of(ORDERS, "order.{shop}.placed", Placed.class).consumedBy(WORK)))
                .containsExactly("route-moved Placed: old consumers");
        assertThat(changes(
                        BILL,
                        Event.of(ORDERS, "order.{area}.placed", Reworded.class).consumedBy(WORK)))
                .isEmpty();
    }

    @Test
    void aRouteMayComeWithItsOwnQueueButMayNotGo() {
        Contract both = Contract.of(BILL, PAID.consumedBy(OTHER), PLACED.consumedBy(OTHER));

        assertThat(changes(Contract.of(BILL), both)).isEmpty();
        assertThat(changes(both, Contract.of(BILL, PLACED.consumedBy(OTHER))))
                .containsExactly("route-removed Paid: old producers, old consumers");
    }

    @Test
    void aNewSourceOnAConsumedQueueBreaksItsOldConsumers() {
        assertThat(changes(Contract.of(BILL), Contract.of(BILL, PAID.consumedBy(WORK))))
                .containsExactly("subscription-added Paid: old consumers");
    }

    @Test
    void aRenamedQueueStrandsWhatIsSentToTheOldOne() {
        assertThat(changes(BILL, PLACED.consumedBy(OTHER))).startsWith("subscription-removed Placed: old producers");
        assertThat(changes(Command.of(ORDERS, "pay", WORK, Paid.class), Command.of(ORDERS, "pay", OTHER, Paid.class)))
                .startsWith("subscription-removed Paid: old producers");
    }

    @Test
    void replacesCoversANewNameTypeArgumentOrNumberOfPartitionsAndCanGoAfterwards() {
        Event<Placed> placed = PLACED.partitionedBy("shop");
        Queue four = WORK.partitions(4);
        for (List<Queue> pair : List.of(
                List.of(WORK, OTHER.maxLength(5)),
                List.of(Queue.classic("work").retry(Retry.ttlBackoff()).deadLetterQueue(), OTHER),
                List.of(four, OTHER.partitions(8)),
                List.of(four, OTHER))) {
            Part replacing = placed.consumedBy(pair.get(1).replaces(pair.get(0)));

            assertThat(changes(placed.consumedBy(pair.get(0)), replacing)).isEmpty();
            assertThat(changes(replacing, replacing)).isEmpty();
            assertThat(changes(replacing, placed.consumedBy(pair.get(1)))).isEmpty();
        }
        assertThat(changes(Rpc.of(WORK, Paid.class, Paid.class), Rpc.of(OTHER.replaces(WORK), Paid.class, Paid.class)))
                .isEmpty();
    }

    @Test
    void replacesHidesNeitherAWrongOldQueueNorANewSource() {
        Event<Placed> placed = PLACED.partitionedBy("shop");
        Queue replacing = OTHER.replaces(WORK);

        assertThat(changes(placed.consumedBy(WORK.partitions(4)), placed.consumedBy(replacing)))
                .contains("queue-layout-changed queue \"work\": old consumers, new consumers");
        assertThat(changes(Contract.of(BILL), Contract.of(PLACED.consumedBy(replacing), PAID.consumedBy(replacing))))
                .containsExactly("subscription-added Paid: old consumers");
    }

    @Test
    void replacesIsSuggestedForEachChangeThatItWouldCover() {
        Event<Placed> placed = PLACED.partitionedBy("shop");
        for (List<Part> pair : List.of(
                List.<Part>of(BILL, PLACED.consumedBy(OTHER)),
                List.<Part>of(BILL, PLACED.consumedBy(WORK.maxLength(5))),
                List.<Part>of(BILL, PLACED.consumedBy(WORK.argument("x-consumer-timeout", 60_000))),
                List.<Part>of(Command.of(WORK, Paid.class), Command.of(OTHER, Paid.class)),
                List.<Part>of(placed.consumedBy(WORK.partitions(4)), placed.consumedBy(WORK.partitions(8))))) {
            Change first = Diffs.between(Contract.of(pair.get(0)), Contract.of(pair.get(1)))
                    .get(0);

            assertThat(first.isBreaking()).isTrue();
            assertThat(first.toString()).contains("replaces() \"work\"", "migrate");
        }
    }

    @Test
    void aPatternMayWidenOnlyOnAnExistingQueueOfItsOwnAndMayNotNarrow() {
        Subscription<Placed> narrow = PLACED.consumedBy(WORK, "order.eu.placed");

        assertThat(changes(narrow, BILL)).containsExactly("subscription-added Placed: old consumers");
        assertThat(changes(PLACED.consumedBy(WORK.existing()), PLACED.consumedBy(WORK.existing(), "order.#")))
                .isEmpty();
        assertThat(changes(BILL, narrow)).containsExactly("route-moved Placed: new consumers");
        assertThat(changes(Contract.of(narrow, PAID.consumedBy(WORK)), Contract.of(BILL, PAID.consumedBy(WORK))))
                .containsExactly("subscription-added Placed: old consumers");
    }

    @Test
    void aDeliveryLimitMayChangeOnlyToOneThatAcceptsTheOldQueue() {
        Queue shared = WORK.retry(Retry.immediateRequeue());
        Contract unstated = Contract.of(PLACED.consumedBy(shared)).compatibleWithTypeScript();
        Contract stated =
                Contract.of(PLACED.consumedBy(shared.deliveryLimit(4))).compatibleWithTypeScript();

        assertThat(changes(PLACED.consumedBy(WORK.deliveryLimit(20)), BILL)).isEmpty();
        assertThat(changes(unstated, stated)).isEmpty();
        assertThat(changes(stated, unstated)).isEmpty();
        assertThat(changes(PLACED.consumedBy(WORK.deliveryLimit(21)), BILL))
                .containsExactly("queue-changed queue \"work\": new producers, new consumers");
    }

    @Test
    void aQueueArgumentMayNotBeAddedChangedOrRemoved() {
        Part limited = PLACED.consumedBy(WORK.maxLength(10));
        String refused = "queue-changed queue \"work\": new producers, new consumers";

        assertThat(changes(BILL, limited)).containsExactly(refused);
        assertThat(changes(limited, BILL)).containsExactly(refused);
        assertThat(Diffs.between(Contract.of(limited), Contract.of(PLACED.consumedBy(WORK.maxLength(20))))
                        .get(0)
                        .description())
                .isEqualTo("x-max-length changed from 10 to 20, which the broker refuses while the queue exists");
    }

    @Test
    void theArgumentsThatTheLibraryAddsCountToo() {
        assertThat(changes(BILL, PLACED.consumedBy(Queue.classic("work").deadLetterQueue())))
                .contains("queue-changed queue \"work\": new producers, new consumers");
        assertThat(Diffs.between(Contract.of(BILL), Contract.of(BILL).compatibleWithTypeScript()))
                .anyMatch(change -> change.isBreaking() && change.description().startsWith("x-delivery-limit"));
    }

    @Test
    void anArgumentThatTheBrokerIgnoresIsAWarning() {
        assertThat(changes(BILL, PLACED.consumedBy(WORK.argument("x-team", "billing"))))
                .containsExactly("warning queue-changed queue \"work\": ");
    }

    @Test
    void anExchangeMayNotChangeItsSettings() {
        assertThat(changes(
                        PAID.consumedBy(WORK),
                        Event.of(Exchange.direct("orders"), "payment.made", Paid.class)
                                .consumedBy(WORK)))
                .containsExactly("exchange-changed exchange \"orders\": new producers, new consumers");
    }

    @Test
    void aRemovedBindingIsAWarning() {
        assertThat(changes(Contract.of(BILL, Binding.of(ORDERS, Queue.quorum("audit"), "#")), Contract.of(BILL)))
                .singleElement()
                .asString()
                .startsWith("warning binding-removed");
    }

    @Test
    void retriesNotesAndASendersBridgeMayChange() {
        Command<Paid> pay = Command.of(ORDERS, "pay", OTHER, Paid.class);

        assertThat(changes(
                        PLACED.consumedBy(WORK.retry(Retry.ttlBackoff())),
                        PLACED.summary("Placed")
                                .consumedBy(WORK.retry(Retry.ttlBackoff()
                                        .initialDelay(ofSeconds(2))
                                        .jitter(false)))))
                .isEmpty();
        assertThat(changes(pay, pay.via(Exchange.topic("ours")))).isEmpty();
    }

    public static final class Renamed {
        public static final Subscription<ShopContract.Placed> CHARGE = ShopContract.BILL;
        public static final Command<ShopContract.Ship> QUOTE = ShopContract.SHIP;
        public static final Rpc<?, ?, ?> SHIP = ShopContract.QUOTE;
    }

    @Test
    void theContractsClassAndFieldsMayBeRenamed() {
        assertThat(changes(ShopContract.CONTRACT, Contract.of(Renamed.class))).isEmpty();
    }

    @Test
    void anRpcBreaksServersByItsRequestAndCallersByItsReplyAndErrors() {
        record Ask(String sku, int count) {}
        record Answer() {}
        record UnknownSku(int sku) {}
        Queue quotes = ShopContract.QUOTE.requests().queue();
        Part changed = Rpc.of(quotes, Ask.class, Answer.class, UnknownSku.class);

        assertThat(changes(ShopContract.QUOTE, changed))
                .containsExactly(
                        "field-added Ask count: new servers",
                        "field-removed Ask reply cents: old callers",
                        "error-removed Ask error CLOSED: new callers",
                        "retyped Ask error UNKNOWN_SKU data.sku: old callers, new callers");
        assertThat(changes(changed, ShopContract.QUOTE)).contains("error-added Quote error CLOSED: old callers");
        assertThat(changes(
                        Rpc.of(quotes, Ask.class, Answer.class),
                        Rpc.of(Queue.classic("prices").dropPoison(), Ask.class, Answer.class)))
                .containsExactly("route-moved Ask: old callers, old servers");
    }

    @Test
    void aCommandWithNoExchangeIsNoRpc() {
        Part direct = Command.of(WORK, Paid.class);

        assertThat(changes(direct, Command.of(WORK, Placed.class))).contains("field-added Placed shop: new consumers");
        assertThat(changes(direct, Command.of(ORDERS, "pay", WORK, Paid.class)))
                .containsExactly("route-moved Paid: old producers, old consumers");
        assertThat(changes(direct, Rpc.of(WORK, Paid.class, Placed.class)))
                .contains("route-removed Paid: old producers, old consumers");
    }

    private static List<String> changes(Part before, Part after) {
        return changes(Contract.of(before), Contract.of(after));
    }

    private static List<String> changes(Contract before, Contract after) {
        return Diffs.between(before, after).stream().map(Diffs::brief).toList();
    }
}
