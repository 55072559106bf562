package io.github.amqpcontract.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.ExternalCommand;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Declarations for a broker that other teams, other languages and plugins share. */
@AmqpTest
class SharedSystemsTest {
    public sealed interface OrderEvent {}

    public record Placed(String id) implements OrderEvent {}

    public record Shipped(String id) implements OrderEvent {}

    public record SoldOut(
            int weeks, @Header(Rpc.ERROR_MESSAGE) String message) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Queue QUEUE =
            Queue.quorum("q").retry(Retry.immediateRequeue()).deadLetterQueue();

    @Test
    void aSenderReachesACommandsQueueWithoutKnowingIt(TestBroker broker) {
        ExternalCommand<Placed> ship = Command.external(ORDERS, "order.ship", Placed.class);
        Client sender = broker.client(Contract.of(ship));
        assertThat(sender.publish(ship, new Placed("early")).isDefect()).isTrue();

        broker.declare(Contract.of(Command.of(ORDERS, "order.ship", QUEUE, Placed.class)));
        sender.publish(ship, new Placed("A")).getOrThrow();

        assertThat(broker.depth("q")).isOne();
    }

    @Test
    void aDeclaredErrorsMessageTravelsBesideItsData(TestBroker broker) throws IOException {
        Rpc<Placed, Shipped, SoldOut> ship = Rpc.of(QUEUE, Placed.class, Shipped.class, SoldOut.class);
        SoldOut soldOut = new SoldOut(2, "Back in two weeks");
        broker.start(Worker.builder(Contract.of(ship)).serve(ship, request -> Result.err(soldOut)));
        broker.declare(Contract.of(Queue.classic("replies")));

        broker.publish(ship.message(new Placed("A")).encode().getOrThrow().toBuilder()
                .replyTo("replies")
                .correlationId("1")
                .build());

        Encoded reply = broker.take("replies", 1).get(0);
        assertThat(new ObjectMapper().readTree(reply.body()))
                .hasToString("{\"message\":\"Back in two weeks\",\"data\":{\"weeks\":2}}");
        assertThat(reply.headers()).doesNotContainKey(Rpc.ERROR_MESSAGE);
        assertThat(broker.client(Contract.of(ship)).call(ship, new Placed("A"), ofSeconds(30)))
                .isEqualTo(Result.err(new CallError.Declared<>(soldOut)));
    }

    @Test
    void aWorkerDeadLettersThroughARawArgument(TestBroker broker) {
        Command<Placed> job = Command.of(
                Queue.quorum("q").argument("x-dead-letter-exchange", "").argument("x-dead-letter-routing-key", "dead"),
                Placed.class);
        broker.start(Worker.builder(Contract.of(job, Queue.quorum("dead")))
                .handle(job, delivery -> Handler.reject("no card")));

        broker.publish(job, new Placed("A"));

        assertThat(DeadLetter.of(broker.take("dead", 1).get(0)).reason()).isEqualTo("no card");
    }

    @Test
    @ExclusiveBroker
    void aPluginsExchangeRoutesItsOwnWay(TestBroker broker) {
        BrokerPlugins.enable(broker, "rabbitmq_consistent_hash_exchange");
        Event<Placed> hashed = Event.of(Exchange.ofType("spread", "x-consistent-hash"), "{id}", Placed.class);
        Client client = broker.client(Contract.of(
                hashed.consumedBy(Queue.classic("a").dropPoison(), "1"),
                hashed.consumedBy(Queue.classic("b").dropPoison(), "1")));

        assertThat(client.publishAll(IntStream.range(0, 40)
                        .mapToObj(n -> hashed.message(new Placed("k" + n)))
                        .toList()))
                .allMatch(Result::isOk);

        assertThat(broker.depth("a")).isBetween(1L, 39L).isEqualTo(40 - broker.depth("b"));
    }

    @Test
    void anExchangeTypeThatTheBrokerLacksIsNamedAtOnce(TestBroker broker) {
        Contract contract = Contract.of(Exchange.ofType("x", "x-not-installed"));

        assertThat(Client.builder(contract).uri(broker.uri()).connect().toString())
                .contains("Defect", "x-not-installed");
    }

    @Test
    void eachEventReachesASealedSubscriptionAsItsCaseEvenOnARetry(TestBroker broker) {
        Event<Placed> placed = Event.of(ORDERS, "order.placed", Placed.class);
        Event<Shipped> shipped = Event.of(ORDERS, "order.shipped", Shipped.class);
        Subscription<OrderEvent> audit =
                Event.of(ORDERS, "order.any", OrderEvent.class).consumedBy(QUEUE, "order.#");
        List<OrderEvent> seen = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(Contract.of(placed, shipped, audit))
                .handle(
                        audit,
                        delivery -> seen.add(delivery.payload()) && delivery.attempt() == 1
                                ? Handler.retry("once")
                                : Result.ok()));

        broker.publish(placed, new Placed("A"));
        broker.publish(shipped, new Shipped("A"));

        broker.awaitIdle(audit);
        assertThat(seen)
                .containsExactlyInAnyOrder(new Placed("A"), new Placed("A"), new Shipped("A"), new Shipped("A"));
    }
}
