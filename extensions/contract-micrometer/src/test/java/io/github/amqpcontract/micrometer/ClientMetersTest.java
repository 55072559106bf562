package io.github.amqpcontract.micrometer;

import static io.github.amqpcontract.micrometer.MeteredShop.CONTRACT;
import static io.github.amqpcontract.micrometer.MeteredShop.ORDER;
import static io.github.amqpcontract.micrometer.MeteredShop.PLACED;
import static io.github.amqpcontract.micrometer.MeteredShop.QUOTE;
import static io.github.amqpcontract.micrometer.MeteredShop.SHIP;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.micrometer.MeteredShop.Order;
import io.github.amqpcontract.micrometer.MeteredShop.Price;
import io.github.amqpcontract.micrometer.MeteredShop.Quote;
import io.github.amqpcontract.micrometer.MeteredShop.Ship;
import io.github.amqpcontract.micrometer.MeteredShop.UnknownSku;
import io.github.amqpcontract.worker.Worker;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClientMetersTest extends MeteredTest {
    private static final String PUBLISHES = "amqp_contract_publishes_total";
    private static final String CALLS = "amqp_contract_calls_total";
    private static final String STATE = "amqp_contract_state";

    @Test
    void publishesAreCountedByOutcomeAndOnlyConfirmedOnesAreTimed() {
        Client client = client();
        broker.deleteQueue("shipping");

        client.publish(PLACED, ORDER).getOrThrow();
        client.publishAsync(PLACED, ORDER).join().getOrThrow();
        assertThat(client.publish(PLACED, new Order("", "eu")).isOk()).isFalse();
        assertThat(client.publish(SHIP, new Ship("A-1")).isOk()).isFalse();

        assertThat(value(PUBLISHES, "route=MeteredShop.PLACED", "outcome=confirmed"))
                .isEqualTo(2);
        assertThat(value(PUBLISHES, "route=MeteredShop.PLACED", "outcome=invalid"))
                .isEqualTo(1);
        assertThat(value(PUBLISHES, "route=MeteredShop.SHIP", "outcome=unroutable"))
                .isEqualTo(1);
        assertThat(value(PUBLISHES)).isEqualTo(4);
        assertThat(value("amqp_contract_publish_duration_seconds_count")).isEqualTo(2);
    }

    @Test
    void aPublishIsInFlightAndTimedUntilItsConfirm() {
        Client client = client();
        client.publish(PLACED, ORDER).getOrThrow();
        double before = value("amqp_contract_publish_duration_seconds_sum");
        long held;

        try (var unused = broker.faults().withholdConfirms()) {
            var unusedFuture = client.publishAsync(PLACED, ORDER);
            long start = System.nanoTime();
            broker.awaitDepth("billing", 2);
            assertThat(value("amqp_contract_unconfirmed", "role=client")).isEqualTo(1);
            assertThat(value(PUBLISHES)).isEqualTo(1);
            held = System.nanoTime() - start;
        }

        awaitValue(2, PUBLISHES, "outcome=confirmed");
        awaitValue(0, "amqp_contract_unconfirmed", "role=client");
        assertThat(value("amqp_contract_publish_duration_seconds_sum") - before).isGreaterThan(held / 1e9);
    }

    @Test
    void noKeyExchangeOrRouteFromOutsideTheContractBecomesATag() {
        Client client = client();

        for (int i = 0; i < 10; i++) {
            client.publish(PLACED, new Order("A-" + i, "region-" + i)).getOrThrow();
            client.publish(MeteredShop.encoded(new Order("A-" + i, "stored-" + i))
                            .build())
                    .getOrThrow();
            client.publish(Encoded.builder("amq.topic", "key-" + i)
                            .mandatory(false)
                            .build())
                    .getOrThrow();
            client.publish(Encoded.builder("orders", "order.x.y.placed")
                            .mandatory(false)
                            .build())
                    .getOrThrow();
            var unused = client.publish(Event.of(MeteredShop.ORDERS, "made.up-" + i, Order.class), ORDER);
        }

        assertThat(value(PUBLISHES, "route=MeteredShop.PLACED")).isEqualTo(20);
        assertThat(value(PUBLISHES, "route=other", "outcome=confirmed")).isGreaterThanOrEqualTo(20);
        assertThat(series(PUBLISHES)).hasSizeLessThanOrEqualTo(3);
        assertThat(registry.scrape()).doesNotContain("region-", "stored-", "key-", "made.up");
    }

    @Test
    void aRouteThatNoFieldHoldsIsNamedAsItIsDeclared() {
        Contract unnamed = Contract.of(MeteredShop.BILL);
        ContractMetrics own = ContractMetrics.of(unnamed);
        own.bindTo(registry);

        broker.connect(own.instrument(Client.builder(unnamed)))
                .publish(PLACED, ORDER)
                .getOrThrow();

        assertThat(value(PUBLISHES, "route=orders:order.{region}.placed")).isEqualTo(1);
    }

    @Test
    void callsAreCountedByOutcomeAndNotAsPublishes() {
        Client client = client();
        Worker worker = broker.start(
                worker().serve(QUOTE, request -> switch (request.payload().sku()) {
                    case "known" -> Result.ok(new Price(5));
                    case "unknown" -> Result.err(new UnknownSku("unknown"));
                    default -> throw new IllegalStateException("the price list is gone");
                }));

        for (String sku : new String[] {"known", "unknown", "broken", ""}) {
            var unused = client.call(QUOTE, new Quote(sku), Duration.ofSeconds(30));
        }
        worker.close();
        var unused = client.call(QUOTE, new Quote("known"), Duration.ofMillis(50));

        Stream.of("replied", "declared_error", "server_failure", "invalid", "timeout")
                .forEach(outcome -> awaitValue(1, CALLS, "rpc=MeteredShop.QUOTE", "outcome=" + outcome));
        assertThat(value("amqp_contract_call_duration_seconds_count")).isEqualTo(2);
        assertThat(series(PUBLISHES)).isEmpty();
    }

    @Test
    void theStateFollowsAnOutageAndAClosedClientGivesWayToTheNext() {
        Client client = client();
        assertThat(value(STATE, "role=client", "state=running")).isEqualTo(1);

        try (var unused = broker.faults().refuseConnections()) {
            broker.faults().cutConnections();
            awaitValue(1, STATE, "role=client", "state=recovering");
            assertThat(value(STATE, "role=client")).isEqualTo(1);
        }
        awaitValue(1, STATE, "role=client", "state=running");
        client.close();
        assertThat(value(STATE, "role=client", "state=closed")).isEqualTo(1);

        client();
        client();
        assertThat(value(STATE, "role=client", "state=running")).isEqualTo(2);
        assertThat(value(STATE, "role=client", "state=closed")).isZero();
    }

    @Test
    void whatIsGivenTwiceIsCountedOnceInEachRegistry() {
        var second = new SimpleMeterRegistry();
        Client client = broker.connect(metrics.instrument(metrics.instrument(Client.builder(CONTRACT))));
        metrics.observe(metrics.observe(client));
        metrics.bindTo(registry);
        metrics.bindTo(second);

        client.publish(PLACED, ORDER).getOrThrow();

        assertThat(value(PUBLISHES)).isEqualTo(1);
        assertThat(value(STATE)).isEqualTo(1);
        assertThat(second.get("amqp.contract.publishes").counter().count()).isEqualTo(1);
        assertThat(second.get("amqp.contract.state")
                        .tag("state", "running")
                        .gauge()
                        .value())
                .isEqualTo(1);
    }

    @Test
    void aRegistryThatThrowsChangesNoOutcome() {
        var broken = new SimpleMeterRegistry();
        broken.config().meterFilter(new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                throw new IllegalStateException("too many meters");
            }
        });
        metrics.bindTo(broken);
        broker.start(worker().handle(MeteredShop.BILL, delivery -> Result.ok()));

        assertThat(client().publish(PLACED, ORDER).isOk()).isTrue();

        awaitValue(1, "amqp_contract_deliveries_total", "outcome=handled");
    }

    @Test
    void withNoRegistryAMessageIsSentAsItIs() {
        ContractMetrics unbound = ContractMetrics.of(null);
        unbound.bindTo(null);
        unbound.observeDispatcher(null);

        broker.connect(unbound.instrument(Client.builder(CONTRACT)))
                .publish(PLACED, ORDER)
                .getOrThrow();

        assertThat(broker.take("billing", 1).get(0).headers()).doesNotContainKey("x-published-at");
        assertThat(unbound.instrument((Worker.Builder) null)).isNull();
        assertThat(unbound.observe((Client) null)).isNull();
    }
}
