package io.github.amqpcontract.it;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Sending;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A handler that copies its delivery's headers to a new message. */
@AmqpTest
class CopiedHeadersTest {
    public record Order(String id, @Header("tenant") String tenant) {}

    public record Ship(String id, @Header("tenant") String tenant) {}

    private static final Command<Order> ORDER = Command.of(
            Queue.classic("orders")
                    .retry(Retry.ttlBackoff().maxRetries(1).initialDelay(ofMillis(10)))
                    .dropPoison(),
            Order.class);
    private static final Command<Ship> SHIP =
            Command.of(Queue.classic("shipping").dropPoison(), Ship.class);
    private static final Rpc<Ship, String, Void> ASK =
            Rpc.of(Queue.classic("ask").dropPoison(), Ship.class, String.class);
    private static final Ship SHIPMENT = new Ship("A-1", "acme");

    @Test
    void passesOnItsOwnHeadersAndNoneOfTheLibrarysOrTheBrokers(TestBroker broker) throws Exception {
        Contract contract = Contract.of(ORDER, SHIP, ASK).compatibleWithSpringAmqp();
        CompletableFuture<Map<String, Object>> first = new CompletableFuture<>();
        CompletableFuture<Map<String, Object>> retried = new CompletableFuture<>();
        broker.start(Worker.builder(contract)
                .partial()
                .handle(ORDER, delivery -> {
                    (delivery.attempt() == 1 ? first : retried).complete(delivery.headers());
                    return delivery.attempt() == 1 ? Handler.retry("not yet") : Result.ok();
                })
                .serve(
                        ASK,
                        request -> Result.ok(
                                request.attempt() + " " + request.headers().size())));
        broker.publish(ORDER.message(new Order("A-1", "acme")).encode().getOrThrow().toBuilder()
                .header("trace", "t-1")
                .header("CC", List.of("nowhere"))
                .header("__TypeId__", Order.class.getName())
                .header("x-partition-of-2", 1)
                .header("x-published-at", 1L)
                .header("x-amqp-contract-pass", "p")
                .header("x-received-from", List.of(Map.of("uri", "upstream")))
                .build());
        Client client = broker.client(contract);

        for (var delivered : List.of(first, retried)) {
            Map<String, Object> headers = delivered.get(30, TimeUnit.SECONDS);
            client.publish(withAll(SHIP.message(SHIPMENT), headers)).getOrThrow();
            broker.connect(Client.builder(contract).interceptPublish((message, next) -> {
                        Sending copied = message;
                        for (var header : headers.entrySet()) {
                            copied = copied.withHeader(header.getKey(), header.getValue());
                        }
                        return next.apply(copied);
                    }))
                    .publish(SHIP, SHIPMENT)
                    .getOrThrow();

            List<Encoded> sent = broker.take("shipping", 2);
            assertThat(sent.get(0).headers())
                    .containsOnly(
                            entry("tenant", "acme"), entry("trace", "t-1"), entry("__TypeId__", Ship.class.getName()));
            // An interceptor may stamp the time of publishing, as the meters do.
            assertThat(sent.get(1).headers()).containsOnlyKeys("tenant", "trace", "__TypeId__", "x-published-at");
            assertThat(client.callWith(ASK, withAll(ASK.message(SHIPMENT), headers), ofSeconds(30))
                            .getOrThrow())
                    .isEqualTo("1 3");
            // An outbox stores what this gives.
            assertThat(withAll(SHIP.message(SHIPMENT), headers)
                            .encode()
                            .getOrThrow()
                            .headers())
                    .containsOnlyKeys("tenant", "trace", "__TypeId__");
        }
    }

    @Test
    void isRefusedAHeaderThatContradictsThePayloadOrThatItMeantToRouteBy() {
        Outgoing<Ship> ship = SHIP.message(SHIPMENT);

        assertThat(ship.header("tenant", "other").encode()).asString().contains("Err", "headers.tenant");
        assertThat(ship.header("CC", List.of("audit")).encode()).asString().contains("Err", "headers.CC");
    }

    private static <T> Outgoing<T> withAll(Outgoing<T> message, Map<String, Object> headers) {
        Outgoing<T> copied = message;
        for (var header : headers.entrySet()) {
            copied = copied.header(header.getKey(), header.getValue());
        }
        return copied;
    }
}
