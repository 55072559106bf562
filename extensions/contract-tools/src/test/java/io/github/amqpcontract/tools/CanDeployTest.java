package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.NotBlank;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CanDeployTest {
    record Placed(String id, int total, String coupon) {}

    record Billed(@NotBlank String id, int total) {}

    record Shipped(String id) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Queue INVOICES = Queue.quorum("invoices").deadLetterQueue();
    private static final Queue PARCELS = Queue.quorum("parcels").deadLetterQueue();

    @TempDir
    Path deployed;

    @Test
    void aFieldThatNobodyReadsCanGoAndOneThatSomebodyReadsNamesThem() throws IOException {
        record Invoice(String id, int total) {}
        deploy("shop", event(Placed.class));
        deploy("billing", event(Invoice.class).consumedBy(INVOICES));
        deploy("shipping", event(Shipped.class).consumedBy(PARCELS));

        assertThat(check("shop", event(Invoice.class))).isEmpty();
        assertThat(check("shop", event(Shipped.class)))
                .singleElement()
                .hasToString(
                        "Shipped total from shop to billing: is required, and is not sent. Breaks billing (invoices).");
    }

    @Test
    void aReaderIsHeldToEveryDeployedWriter() throws IOException {
        deploy("shop", event(Placed.class));
        deploy("app", event(Shipped.class));

        assertThat(briefs("billing", event(Billed.class).consumedBy(INVOICES)))
                .contains(
                        "field-missing Shipped total from app to billing: billing",
                        "constraint-unmet Placed id from shop to billing: billing");
    }

    @Test
    void anOptionalFieldThatStopsComingIsAWarningOnlyOnce() throws IOException {
        record Curious(String id, Optional<String> coupon, Optional<String> neverSent) {}
        deploy("shop", event(Placed.class));
        deploy("billing", event(Curious.class).consumedBy(INVOICES));

        assertThat(briefs("shop", event(Shipped.class)))
                .containsExactly("warning field-unsent Shipped coupon from shop to billing: billing");
        deploy("shop", event(Shipped.class));
        assertThat(check("shop", event(Shipped.class))).isEmpty();
    }

    @Test
    void aNewVersionWaitsForItsReaders() throws IOException {
        Schema<Shipped> second = Schema.of(Shipped.class).version(2);
        Event<Shipped> upgrading =
                Event.of(ORDERS, "order.placed", second.upgrade(1, Placed.class, old -> new Shipped(old.id())));
        deploy("shop", event(Placed.class));
        deploy("billing", event(Placed.class).consumedBy(INVOICES));

        assertThat(check("shop", upgrading.externalConsumers()).toString()).contains("Deploy the reader first");
        assertThat(briefs("billing", Event.of(ORDERS, "order.placed", second).consumedBy(INVOICES)))
                .containsExactly("version-unread Placed from shop to billing: billing");
        assertThat(check("billing", upgrading.consumedBy(INVOICES))).isEmpty();
        deploy("billing", upgrading.consumedBy(INVOICES));
        assertThat(check("shop", upgrading.externalConsumers())).isEmpty();
    }

    @Test
    void aSubscriptionMayWaitForItsWriterButNotMissOrLoseIt() throws IOException {
        assertThat(briefs("billing", event(Placed.class).consumedBy(INVOICES)))
                .containsExactly("warning subscription-unfed Placed in billing: billing");

        deploy("shop", event(Placed.class));
        Event<Placed> misspelled = Event.of(ORDERS, "order.plcaed", Placed.class);
        assertThat(briefs("billing", misspelled.consumedBy(INVOICES)))
                .containsExactly("subscription-unfed Placed in billing: billing");

        deploy("billing", event(Placed.class).consumedBy(INVOICES));
        assertThat(briefs("shop", misspelled.externalConsumers()))
                .containsExactlyInAnyOrder(
                        "subscription-unfed Placed in billing: billing", "no-receiver Placed from shop: shop");
    }

    @Test
    void aKeyIsFollowedByTheValuesOfItsEnum() throws IOException {
        enum Before {
            EU,
            US
        }
        enum After {
            EUROPE,
            US
        }
        record Sent(Before region, String id) {}
        record Resent(After region, String id) {}
        deploy("shop", Event.of(ORDERS, "order.{region}", Sent.class).externalConsumers());
        deploy("billing", Event.of(ORDERS, "order.EU", Shipped.class).consumedBy(INVOICES));

        assertThat(briefs(
                        "shop", Event.of(ORDERS, "order.{region}", Resent.class).externalConsumers()))
                .contains("subscription-unfed Shipped in billing: billing");
    }

    @Test
    void anEventMayLoseAReceiverButNotItsLast() throws IOException {
        deploy("shop", event(Placed.class));
        deploy("billing", event(Placed.class).consumedBy(INVOICES));

        assertThat(briefs("billing", ORDERS)).contains("no-receiver Placed from shop: shop");
        deploy("shipping", event(Placed.class).consumedBy(PARCELS));
        assertThat(briefs("billing", ORDERS)).containsExactly("warning queue-abandoned queue \"invoices\": billing");
    }

    @Test
    void aFurtherSourceOnAQueueBreaksTheServicesOwnEarlierRelease() throws IOException {
        Event<Shipped> shipped = Event.of(ORDERS, "order.shipped", Shipped.class);
        deploy("shop", event(Placed.class), shipped.externalConsumers());
        deploy("billing", event(Placed.class).consumedBy(INVOICES));

        assertThat(check("billing", event(Placed.class).consumedBy(INVOICES), shipped.consumedBy(PARCELS)))
                .isEmpty();
        assertThat(briefs("billing", event(Placed.class).consumedBy(INVOICES), shipped.consumedBy(INVOICES)))
                .containsExactly("no-handler Shipped from shop to the deployed billing: the deployed billing");

        Queue cache = Queue.perInstance("cache");
        deploy("web", event(Placed.class).consumedBy(cache));
        assertThat(check("web", event(Placed.class).consumedBy(cache), shipped.consumedBy(cache)))
                .isEmpty();
    }

    @Test
    void twoServicesMayNotDeclareOneThingDifferentlyUnlessOneLeavesItToTheOther() throws IOException {
        deploy("shop", event(Placed.class), Command.of(PARCELS, Shipped.class));

        assertThat(briefs("audit", Exchange.direct("orders"), PARCELS.maxLength(5)))
                .containsExactly(
                        "exchange-conflict exchange \"orders\": audit", "queue-conflict queue \"parcels\": audit");
        assertThat(briefs("audit", Command.of(PARCELS.maxLength(5).existing(), Shipped.class)))
                .isEmpty();
    }

    @Test
    void aQueueIsRenamedOnlyByReplacesWhichStaysWhileAnyoneAddressesTheOldName() throws IOException {
        Queue renamed = Queue.quorum("invoices-2").deadLetterQueue();
        deploy("shop", event(Placed.class));
        deploy("billing", event(Placed.class).consumedBy(INVOICES));

        assertThat(check("billing", event(Placed.class).consumedBy(renamed)))
                .singleElement()
                .matches(change -> change.isBreaking() && change.advice().contains("replaces() \"invoices\""));
        assertThat(check("billing", event(Placed.class).consumedBy(renamed.replaces(INVOICES))))
                .isEmpty();
        deploy("billing", event(Placed.class).consumedBy(renamed.replaces(INVOICES)));
        assertThat(check("billing", event(Placed.class).consumedBy(renamed))).isEmpty();

        Queue next = Queue.quorum("parcels-2").deadLetterQueue();
        save(
                "app",
                AsyncApi.of(Contract.of(Command.of(PARCELS, Shipped.class)))
                        .service("app")
                        .handles());
        deploy("shipping", Command.of(next.replaces(PARCELS), Shipped.class));
        assertThat(briefs("shipping", Command.of(next, Shipped.class)))
                .containsExactly("no-receiver Shipped from app: app");
    }

    @Test
    void anRpcIsCheckedInBothDirections() throws IOException {
        record Gone() {}
        save(
                "shop",
                AsyncApi.of(Contract.of(Rpc.of(PARCELS, Shipped.class, Placed.class)))
                        .service("shop")
                        .handles());
        AsyncApi server = AsyncApi.of(Contract.of(Rpc.of(PARCELS, Placed.class, Shipped.class, Gone.class)))
                .service("shipping")
                .publishes();

        assertThat(Fleet.read(deployed).getOrThrow().canDeploy(server).getOrThrow())
                .extracting(Diffs::brief)
                .contains(
                        "field-missing Shipped total from shop to shipping: shipping",
                        "field-missing Shipped reply total from shipping to shop: shop",
                        "error-unknown Shipped error GONE from shipping to shop: shop");
    }

    sealed interface Step {
        record Packed(String id) implements Step {}

        record Sent(String id, String carrier) implements Step {}
    }

    @Test
    void aSubscriptionOfASealedTypeReadsEachEventAsItsOwnCase() throws IOException {
        Contract tracking = Contract.of(
                Event.of(ORDERS, "step.packed", Step.Packed.class),
                Event.of(ORDERS, "step.sent", Step.Sent.class),
                Event.of(ORDERS, "step.any", Step.class).consumedBy(PARCELS, "step.*"));
        save("tracking", AsyncApi.of(tracking).service("tracking").publishes());

        assertThat(check("depot", Event.of(ORDERS, "step.packed", Shipped.class).externalConsumers()))
                .isEmpty();
        assertThat(briefs("depot", Event.of(ORDERS, "step.sent", Shipped.class).externalConsumers()))
                .containsExactly("field-missing Shipped carrier from depot to tracking: tracking");
        assertThat(briefs("depot", Event.of(ORDERS, "step.lost", Shipped.class).externalConsumers()))
                .contains("no-handler Shipped from depot to tracking: tracking");
    }

    @Test
    void messagesAreFollowedOverBridgesAndIntoPartitionsAndPerInstanceQueues() throws IOException {
        Event<Placed> read = Event.of(ORDERS, "order.placed", Placed.class).partitionedBy("id");
        deploy("billing", read.consumedBy(INVOICES.partitions(2)));
        deploy("shipping", read.consumedBy(PARCELS).via(Exchange.topic("shipping")));
        deploy("cache", read.consumedBy(Queue.perInstance("cache")));

        assertThat(check("shop", event(Shipped.class)).stream()
                        .flatMap(change -> change.queues().stream())
                        .distinct())
                .containsExactlyInAnyOrder("invoices", "parcels", "cache");
    }

    @Test
    void aWriterMustPartitionByWhatAPartitionedQueueExpects() throws IOException {
        deploy("billing", event(Placed.class).partitionedBy("id").consumedBy(INVOICES.partitions(2)));

        assertThat(check("shop", event(Placed.class).partitionedBy("id"))).isEmpty();
        assertThat(briefs("shop", event(Placed.class).partitionedBy("coupon")))
                .containsExactly("partition-key-changed Placed from shop to billing: billing");
    }

    public static final class Billing {
        public static final Subscription<Placed> BILL =
                Event.of(ORDERS, "order.placed", Placed.class).consumedBy(INVOICES);
        public static final Event<Billed> BILLED =
                Event.of(ORDERS, "order.billed", Billed.class).externalConsumers();
        public static final Command<Shipped> SHIP = Command.of(PARCELS, Shipped.class);

        private Billing() {}
    }

    @Test
    void aServiceDoesWhatItsOwnFieldsNameUnlessItSaysOtherwise() throws IOException {
        AsyncApi billing = AsyncApi.of(Contract.of(Billing.class));
        save("a", billing.service("a"));
        save("b", billing.service("b").publishes("SHIP").handles("BILL"));

        assertThat(Fleet.read(deployed).getOrThrow().services())
                .map(service -> service.publishes() + " " + new TreeSet<>(service.handles()))
                .containsExactly("[BILLED, SHIP] [invoices, parcels]", "[SHIP] [invoices]");
        assertThat(billing.service("c").publishes("SHOP").json().toString()).contains("\"SHOP\" is no route", "SHIP");
        assertThat(Fleet.read(deployed).getOrThrow().canDeploy(billing).isErr()).isTrue();
    }

    @Test
    void everyDocumentThatCannotBeUsedIsNamed() throws IOException {
        deploy("shop", event(Placed.class));
        Files.writeString(deployed.resolve("README.md"), "One file for each service.");
        Files.writeString(deployed.resolve(".gitkeep"), "");
        Files.writeString(deployed.resolve("cut.json"), "{\"asyncapi\": ");
        Files.writeString(deployed.resolve("empty.json"), "");
        Files.writeString(deployed.resolve("foreign.yaml"), "asyncapi: 3.0.0");
        Files.createDirectory(deployed.resolve("more"));
        save("plain", AsyncApi.of(ShopContract.CONTRACT));

        assertThat(Fleet.read(deployed).toString())
                .contains(
                        "cut.json is not valid JSON",
                        "empty.json is empty",
                        "foreign.yaml has no x-amqp-contract",
                        "more cannot be read",
                        "plain.json names no service")
                .doesNotContain("README", "gitkeep", "shop.json");
        assertThat(Fleet.read(deployed.resolve("none")).toString()).contains("none is no folder");
    }

    @Test
    void theDiagramJoinsTheServicesByTheirExchangesAndQueues() throws IOException {
        deploy("billing", event(Placed.class).consumedBy(INVOICES));
        deploy("shop <b>", event(Placed.class));

        assertThat(Fleet.read(deployed).getOrThrow().mermaid()).isEqualTo("""
                flowchart LR
                  service1["billing"]
                  service2["shop #60;b#62;"]
                  queue3[("invoices")]
                  exchange4{{"orders"}}
                  exchange4 -->|"order.placed"| queue3
                  queue3 --> service1
                  service2 -->|"Placed order.placed"| exchange4
                """);
    }

    private static <T> Event<T> event(Class<T> type) {
        return Event.of(ORDERS, "order.placed", type).externalConsumers();
    }

    private void deploy(String service, Part... parts) throws IOException {
        save(service.replaceAll("\\W", ""), AsyncApi.of(Contract.of(parts)).service(service));
    }

    private void save(String file, AsyncApi document) throws IOException {
        Files.writeString(deployed.resolve(file + ".json"), document.json().getOrThrow());
    }

    private List<Change> check(String service, Part... parts) {
        return Fleet.read(deployed)
                .getOrThrow()
                .canDeploy(AsyncApi.of(Contract.of(parts)).service(service))
                .getOrThrow();
    }

    private List<String> briefs(String service, Part... parts) {
        return check(service, parts).stream().map(Diffs::brief).toList();
    }
}
