package io.github.amqpcontract.it;

import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.dlq.QueueRenewal;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Delayed messages when queues are missing or full, and under an administrator's policies. */
@AmqpTest
@ExclusiveBroker
class DelayTroubleTest {
    public record Remind(String who) {}

    /** More than the 32 that the broker holds for one queue before it stops that queue. */
    private static final int MANY = 50;

    private static final Duration TICK = ofMillis(250);
    private static final Exchange SHOP = Exchange.topic("shop");
    private static final Command<Remind> FIXED = command("fixed", Queue.classic("fixed"));
    private static final Command<Remind> VARYING = command("remind.{who}", Queue.classic("varying"));

    private static Command<Remind> command(String key, Queue queue) {
        return Command.of(SHOP, key, queue.dropPoison(), Remind.class).delayable(ofSeconds(1));
    }

    /** The broker tries held messages again every 180 s. */
    @BeforeEach
    void shortenTheBrokersRetry(TestBroker broker) {
        String set = "application:set_env(rabbit, dead_letter_worker_publisher_confirm_timeout, ";
        BrokerSettings.change(broker, set + "1000)", set + "180000)");
        broker.timeout(ofSeconds(15));
    }

    @Test
    void theyAreKeptWhileTheirQueueIsMissingOrFullAndHoldUpNoOtherRoute(TestBroker broker) {
        Command<Remind> full =
                command("full", Queue.classic("full").maxLength(MANY).rejectPublish());
        Contract contract = Contract.of(VARYING, full, FIXED);
        Client client = broker.client(contract);
        broker.deleteQueue("varying");

        delay(client, VARYING, MANY);
        delay(client, full, 2 * MANY);
        delay(client, FIXED, 1);

        broker.take("fixed", 1);
        broker.declare(contract);
        assertThat(ids(broker.take("varying", MANY))).hasSize(MANY);
        assertThat(ids(broker.take("full", 2 * MANY))).hasSize(2 * MANY);
    }

    @Test
    void oneThatNoQueueOfTheContractTakesFailsAtOnce(TestBroker broker) {
        Event<Remind> byKey = Event.of(SHOP, "due.{who}", Remind.class).delayable(ofSeconds(1));
        Event<Remind> byHeader =
                Event.of(Exchange.headers("tagged"), "", Remind.class).delayable(ofSeconds(1));
        Client client = broker.client(Contract.of(
                byKey.consumedBy(Queue.classic("ann").dropPoison(), "due.ann"),
                byHeader.consumedBy(Queue.classic("eu").dropPoison()).matchAll(Map.of("zone", 1))));
        Outgoing<Remind> forBob = byKey.message(new Remind("bob")).delay(TICK);
        Outgoing<Remind> tagged = byHeader.message(new Remind("ann")).delay(TICK);

        assertUnroutable(client.publish(forBob));
        assertUnroutable(client.publish(forBob.encode().getOrThrow()));
        assertUnroutable(client.publish(tagged.header("zone", 2)));
        client.publish(forBob.payload(new Remind("ann"))).getOrThrow();
        client.publish(tagged.header("zone", 1)).getOrThrow();

        broker.take("ann", 1);
        broker.take("eu", 1);
    }

    @Test
    void allArriveUnderARejectPublishPolicyAndThoseThatMayGoUnroutedHoldUpNothing(TestBroker broker) {
        policy(broker, ".*", 0, "{<<\"max-length\">>, 8000000}, {<<\"overflow\">>, <<\"reject-publish\">>}");
        Event<Remind> optional =
                Event.of(SHOP, "maybe.{who}", Remind.class).allowUnrouted().delayable(ofSeconds(1));
        Event<Remind> broadcast = Event.of(SHOP, "all.{who}", Remind.class).delayable(ofSeconds(1));
        Queue last = Queue.classic("last").dropPoison();
        Client client = broker.client(Contract.of(
                FIXED, optional.consumedBy(last, "maybe.last"), broadcast.consumedBy(Queue.perInstance("cache"))));
        broker.declare(Contract.of(broadcast.consumedBy(last, "all.last")));

        delay(client, FIXED, MANY);
        for (Event<Remind> event : List.of(optional, broadcast)) {
            delay(client, event, MANY);
            client.publish(event.message(new Remind("last")).delay(TICK)).getOrThrow();
        }

        assertThat(ids(broker.take("fixed", MANY))).hasSize(MANY);
        broker.take("last", 2);
    }

    @Test
    void aPolicyThatReplacesTheKeySparesAFixedOneAndStrandsOthersUntilTheyAreRenewed(TestBroker broker) {
        policy(
                broker,
                ".*",
                0,
                "{<<\"dead-letter-exchange\">>, <<\"dlx\">>}, {<<\"dead-letter-routing-key\">>, <<\"dead\">>}");
        Command<Remind> straight =
                Command.of(Queue.classic("straight").dropPoison(), Remind.class).delayable(ofSeconds(1));
        Contract contract = Contract.of(
                FIXED,
                VARYING,
                straight,
                Event.of(SHOP, "any", Schema.bytes())
                        .consumedBy(Queue.classic("audit").dropPoison(), "#"));
        Client client = broker.client(contract);

        delay(client, VARYING, MANY);
        delay(client, FIXED, MANY);
        delay(client, straight, 1);

        assertThat(broker.take("fixed", MANY)).extracting(Encoded::routingKey).containsOnly("fixed");
        broker.take("straight", 1);
        broker.awaitDepth("shop.delay-stranded", MANY);
        assertThat(broker.takeAll("audit")).extracting(Encoded::routingKey).containsOnly("fixed");

        policy(broker, "\\.(queue-)?delay-.+$", 100, "{<<\"queue-leader-locator\">>, <<\"client-local\">>}");
        renewal(broker, contract).renew().getOrThrow();

        assertThat(broker.take("varying", MANY))
                .extracting(Encoded::routingKey)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, MANY).mapToObj(i -> "remind.n" + i).toList());
    }

    @Test
    void aMissingLevelLetsNoneThroughEarlyAndIsDeclaredAgain(TestBroker broker) {
        Contract contract = Contract.of(FIXED);
        Client client = broker.client(contract);
        broker.deleteQueue(client.topology().delayQueues(FIXED).get(2).name());
        Outgoing<Remind> message = FIXED.message(new Remind("ann")).delay(ofSeconds(1));
        Instant due = Instant.now().plusSeconds(1);

        assertUnroutable(client.publish(message));
        await().until(() -> client.publish(message).isOk());

        broker.take("fixed", 1);
        assertThat(Instant.now()).isAfterOrEqualTo(due);
    }

    @Test
    void aRouteOrADelayThatNobodyHasDeclaredFailsAtOnce(TestBroker broker) {
        broker.declare(Contract.of(FIXED));
        Command<Remind> longer = FIXED.delayable(ofSeconds(60));
        Client client =
                broker.connect(Client.builder(Contract.of(longer, VARYING)).topology(TopologyMode.DECLARE_EXCHANGES));

        assertUnroutable(client.publish(VARYING.message(new Remind("ann")).delay(TICK)));
        assertUnroutable(client.publish(longer.message(new Remind("ann")).delay(ofSeconds(60))));
        delay(client, longer, 1);

        broker.take("fixed", 1);
    }

    @Test
    void aTopicPermissionOnTheEntranceLimitsTheKeysThatAUserCanDelay(TestBroker broker) {
        Contract contract = Contract.of(VARYING);
        broker.declare(contract);
        URI uri = URI.create(broker.directUri());
        String limit = "ok = rabbit_auth_backend_internal:set_topic_permissions(%s, %s, %s, %s, <<>>, <<\"test\">>)"
                .formatted(
                        binary(uri.getUserInfo().substring(0, uri.getUserInfo().indexOf(':'))),
                        binary(uri.getPath().substring(1)),
                        binary("shop.delay-entrance"),
                        binary("^remind\\.eu$"));
        BrokerSettings.change(broker, limit, "ok").close();
        Client client = broker.client(contract);

        assertThat(client.publish(VARYING.message(new Remind("us")).delay(TICK)))
                .asString()
                .contains("REFUSED");
        client.publish(VARYING.message(new Remind("eu")).delay(TICK)).getOrThrow();

        assertThat(broker.take("varying", 1).get(0).routingKey()).isEqualTo("remind.eu");
    }

    @Test
    void renewalUsesEveryDelayQueueAndMakesNoneEarlyUnderADeliveryLimit(TestBroker broker) {
        policy(broker, ".*", 0, "{<<\"delivery-limit\">>, 1}");
        Command<Remind> route = FIXED.delayable(ofSeconds(3));
        Contract contract = Contract.of(route);
        Client client = broker.client(contract);
        Instant due = Instant.now().plusSeconds(2);
        client.publish(route.message(new Remind("ann")).at(due)).getOrThrow();

        for (int round = 0; round < 3; round++) {
            assertThat(renewal(broker, contract).renew().getOrThrow())
                    .containsExactlyInAnyOrderElementsOf(client.topology().queues().stream()
                            .map(Queue::name)
                            .filter(name -> !name.equals("fixed"))
                            .toList());
        }

        broker.take("fixed", 1);
        assertThat(Instant.now()).isAfterOrEqualTo(due);
        assertThat(broker.scheduled(route)).isEmpty();
    }

    private static void delay(Client client, Route<Remind> route, int count) {
        client.publishAll(IntStream.range(0, count)
                        .mapToObj(i -> route.message(new Remind("n" + i)).delay(TICK))
                        .toList())
                .forEach(Result::getOrThrow);
    }

    private static List<String> ids(List<Encoded> messages) {
        return messages.stream()
                .map(message -> message.messageId().orElseThrow())
                .distinct()
                .toList();
    }

    private static void assertUnroutable(Result<?, ?> result) {
        assertThat(result.isDefect()).as("%s is a Defect", result).isTrue();
        assertThat(result.toTry().getCause()).isInstanceOfSatisfying(PublishFailure.class, failure -> {
            assertThat(failure.reason()).isSameAs(PublishFailure.Reason.UNROUTABLE);
            assertThat(failure.maybeDelivered()).isFalse();
        });
    }

    private static QueueRenewal renewal(TestBroker broker, Contract contract) {
        return QueueRenewal.of(Connections.builder().uri(broker.directUri()).build(), contract);
    }

    private static void policy(TestBroker broker, String pattern, int priority, String definition) {
        String host = URI.create(broker.directUri()).getPath().substring(1);
        String set = "ok = rabbit_policy:set(%1$s, <<\"p%2$d\">>, %3$s, [%4$s], %2$d, <<\"queues\">>, <<\"test\">>)"
                .formatted(binary(host), priority, binary(pattern), definition);
        BrokerSettings.change(broker, set, "ok").close();
    }
}
