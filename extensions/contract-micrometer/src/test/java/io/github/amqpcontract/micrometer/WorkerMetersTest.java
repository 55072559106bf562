package io.github.amqpcontract.micrometer;

import static io.github.amqpcontract.micrometer.MeteredShop.BILL;
import static io.github.amqpcontract.micrometer.MeteredShop.ORDER;
import static io.github.amqpcontract.micrometer.MeteredShop.PLACED;
import static io.github.amqpcontract.micrometer.MeteredShop.SHIP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.micrometer.MeteredShop.Order;
import io.github.amqpcontract.micrometer.MeteredShop.Ship;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkerMetersTest extends MeteredTest {
    private static final String DELIVERIES = "amqp_contract_deliveries_total";
    private static final String AGE = "amqp_contract_delivery_age_seconds";

    @Test
    void eachAttemptIsCountedOnceFromZeroThoughNoHandlerSawIt() {
        broker.start(
                worker().handle(BILL, delivery -> switch (delivery.payload().id()) {
                            case "good" -> Result.ok();
                            case "flaky" -> Handler.retry("secret reason");
                            case "bad" -> Handler.reject("secret reason");
                            default -> throw new IllegalStateException("secret reason");
                        })
                        .handle(SHIP, delivery -> Handler.reject("secret reason")));
        assertThat(value(DELIVERIES, "queue=billing", "outcome=dead_lettered", "failure=invalid"))
                .isZero();
        int seriesAtStart = series(DELIVERIES).size();

        Stream.of("good", "flaky", "bad", "throws").forEach(id -> broker.publish(PLACED, new Order(id, "eu")));
        broker.publish(
                MeteredShop.encoded(ORDER).body("not JSON".getBytes(UTF_8)).build());
        broker.publish(SHIP, new Ship("A-1"));

        awaitValue(1, DELIVERIES, "queue=billing", "outcome=handled", "failure=none");
        awaitValue(1, DELIVERIES, "queue=billing", "outcome=retried", "failure=none");
        Stream.of("exhausted", "rejected", "defect", "invalid")
                .forEach(
                        kind -> awaitValue(1, DELIVERIES, "queue=billing", "outcome=dead_lettered", "failure=" + kind));
        awaitValue(1, DELIVERIES, "queue=shipping", "outcome=dropped", "failure=rejected");
        assertThat(value(DELIVERIES)).isEqualTo(7);
        assertThat(series(DELIVERIES)).hasSize(seriesAtStart);
        assertThat(value("amqp_contract_handler_duration_seconds_count", "queue=billing", "source=MeteredShop.BILL"))
                .isEqualTo(5);
        assertThat(registry.scrape()).doesNotContain("secret");
    }

    @Test
    void aHandlerIsActiveAndTimedUntilItReturnsEvenAfterItsTimeout() {
        var release = new CompletableFuture<Void>();
        metrics.observe(broker.start(worker().handle(
                        SHIP,
                        delivery -> {
                            release.join();
                            return Result.ok();
                        },
                        options -> options.handlerTimeout(Duration.ofMillis(100)))));

        broker.publish(SHIP, new Ship("A-1"));
        try {
            awaitValue(1, "amqp_contract_handlers_abandoned");
            assertThat(value("amqp_contract_handlers_active", "queue=shipping")).isEqualTo(1);
        } finally {
            release.complete(null);
        }

        awaitValue(1, "amqp_contract_handler_duration_seconds_count");
        awaitValue(0, "amqp_contract_handlers_abandoned");
        assertThat(value("amqp_contract_handlers_active")).isZero();
        assertThat(value("amqp_contract_handler_duration_seconds_sum")).isGreaterThan(0.05);
        awaitValue(1, DELIVERIES);
    }

    @Test
    void theAgeRunsFromThePublishToTheFirstAttempt() {
        long start = System.currentTimeMillis();
        client().publish(PLACED.message(ORDER).header("x-published-at", 1L)).getOrThrow();
        long published = System.currentTimeMillis();
        var worker = worker().handle(BILL, delivery -> delivery.attempt() == 1 ? Handler.retry("later") : Result.ok());
        long waited = System.currentTimeMillis() - published;

        broker.start(worker);

        awaitValue(1, DELIVERIES, "outcome=handled");
        assertThat(value(AGE + "_count", "queue=billing")).isEqualTo(1);
        assertThat(value(AGE + "_sum") * 1000).isPositive().isBetween((double) waited, (double)
                (System.currentTimeMillis() - start));
    }

    @Test
    void anotherProducersMessageHasAnAgeOnlyIfItSaysWhenItWasPublished() {
        broker.start(worker().handle(BILL, delivery -> Result.ok()));
        Instant now = Instant.now();

        Stream.of(
                        MeteredShop.encoded(ORDER),
                        MeteredShop.encoded(ORDER).header("x-published-at", "yesterday"),
                        MeteredShop.encoded(ORDER).header("x-published-at", Long.MIN_VALUE),
                        MeteredShop.encoded(ORDER).header("x-published-at", Long.MAX_VALUE),
                        MeteredShop.encoded(ORDER).timestamp(now.minusSeconds(100)),
                        MeteredShop.encoded(ORDER)
                                .header(
                                        "timestamp_in_ms",
                                        now.minusSeconds(1_000).toEpochMilli()))
                .forEach(message -> broker.publish(message.build()));

        awaitValue(6, DELIVERIES, "outcome=handled");
        assertThat(value(AGE + "_count")).isEqualTo(3);
        assertThat(value(AGE + "_bucket", "le=0.1")).isEqualTo(1);
        assertThat(value(AGE + "_sum")).isBetween(1_100.0, 1_160.0);
    }

    @Test
    void aDelayIsNoPartOfTheAge() {
        Command<Ship> later =
                Command.of(Queue.classic("later").dropPoison(), Ship.class).delayable(Duration.ofSeconds(2));
        Contract contract = Contract.of(later);
        broker.start(metrics.instrument(Worker.builder(contract)).handle(later, delivery -> Result.ok()));

        broker.connect(metrics.instrument(Client.builder(contract)))
                .publish(later.message(new Ship("A-1")).delay(Duration.ofSeconds(2)))
                .getOrThrow();

        awaitValue(1, AGE + "_count");
        assertThat(value(AGE + "_sum")).isLessThan(1.9);
    }

    @Test
    void aReplayedLetterHasNoAge() {
        broker.start(worker().handle(BILL, delivery -> Result.ok()));

        broker.publish(MeteredShop.encoded(ORDER).timestamp(Instant.now()).build());
        broker.publish(MeteredShop.encoded(ORDER)
                .timestamp(Instant.now().minusSeconds(86_400))
                .to("", "billing")
                .header("x-original-routing-key", "order.eu.placed")
                .build());

        awaitValue(2, DELIVERIES, "outcome=handled");
        assertThat(value(AGE + "_count")).isEqualTo(1);
    }

    @Test
    void aRepeatIsCountedAsOneAndAPostponedMessageHasOneAge() {
        AtomicInteger tries = new AtomicInteger();
        broker.start(worker().handle(BILL, delivery -> {
            delivery.markRepeat();
            return tries.incrementAndGet() <= 2 ? Handler.postpone("away", null) : Result.ok();
        }));
        assertThat(value(DELIVERIES, "queue=billing", "outcome=postponed")).isZero();

        client().publish(PLACED, ORDER).getOrThrow();

        awaitValue(1, DELIVERIES, "outcome=repeat");
        awaitValue(2, DELIVERIES, "outcome=postponed");
        assertThat(value(DELIVERIES, "outcome=handled")).isZero();
        assertThat(value(AGE + "_count")).isEqualTo(1);
    }
}
