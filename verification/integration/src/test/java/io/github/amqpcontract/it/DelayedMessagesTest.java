package io.github.amqpcontract.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@AmqpTest
class DelayedMessagesTest {
    public record Remind(String who) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Queue REMINDERS =
            Queue.quorum("reminders").retry(Retry.immediateRequeue()).deadLetterQueue();
    private static final Command<Remind> REMIND =
            Command.of(ORDERS, "remind.{who}", REMINDERS, Remind.class).delayable(Duration.ofSeconds(30));
    private static final Command<Remind> NOW = Command.of(ORDERS, "now", REMINDERS, Remind.class);
    private static final Contract CONTRACT = Contract.of(REMIND, NOW);

    private final BlockingQueue<Delivery<Remind>> arrived = new LinkedBlockingQueue<>();
    private final Map<String, Instant> arrivedAt = new ConcurrentHashMap<>();
    private final Handler<Remind> record = delivery -> {
        arrivedAt.put(delivery.payload().who(), Instant.now());
        arrived.add(delivery);
        return Result.ok();
    };

    @Test
    void oneArrivesAsIfPublishedThenNeverEarlyAndNeverBehindALongerDelay(TestBroker broker)
            throws InterruptedException {
        broker.start(
                Worker.builder(CONTRACT).handle(REMIND, record).handle(NOW, delivery -> Handler.reject("not mine")));
        Client client = broker.connect(Client.builder(CONTRACT)
                .defaultExpiration(Duration.ofMillis(100))
                .defaultPriority(7));
        Instant due = Instant.now().plusMillis(1_750);

        client.publish(REMIND.message(new Remind("late")).delay(Duration.ofSeconds(30)))
                .getOrThrow();
        client.publish(REMIND.message(new Remind("ann"))
                        .messageId("r-1")
                        .header("tenant", "eu")
                        .at(due))
                .getOrThrow();
        Delivery<Remind> delivery = arrived.take();

        assertThat(arrivedAt.get("ann")).isAfterOrEqualTo(due);
        assertThat(delivery.source()).isEqualTo(REMIND);
        assertThat(delivery.routingKey()).isEqualTo("remind.ann");
        assertThat(delivery.raw().exchange()).isEqualTo("orders");
        assertThat(delivery.messageId()).contains("r-1");
        assertThat(delivery.attempt()).isOne();
        assertThat(delivery.headers()).isEqualTo(Map.of("tenant", "eu"));
    }

    @Test
    void whatCannotBeDelayedIsAnErrAndWhatIsDueGoesAtOnce(TestBroker broker) {
        Client client = broker.client(CONTRACT);
        Outgoing<Remind> message = REMIND.message(new Remind("ann"));
        Duration second = Duration.ofSeconds(1);

        assertThat(Stream.of(
                        NOW.message(new Remind("ann")).delay(second),
                        message.delay(Duration.ofSeconds(31)),
                        message.at(Instant.MAX),
                        message.delay(null),
                        message.delay(second).priority(1),
                        message.delay(second).expiration(second)))
                .allSatisfy(mistaken -> assertThat(client.publish(mistaken))
                        .matches(Result::isErr)
                        .asString()
                        .contains("delay"));
        client.publish(message.at(Instant.MIN)).getOrThrow();

        assertThat(broker.take("reminders", 1).get(0).exchange()).isEqualTo("orders");
    }

    @Test
    void unroutableOnesHoldUpNoOtherAndAnAlternateKeepsThem(TestBroker broker) throws InterruptedException {
        Exchange strays = Exchange.fanout("strays");
        Event<Remind> kept = Event.of(Exchange.topic("kept").alternate(strays), "x", Remind.class)
                .delayable(Duration.ofSeconds(1));
        Event<Remind> lost =
                Event.of(ORDERS, "nobody", Remind.class).externalConsumers().delayable(Duration.ofSeconds(1));
        Contract contract = CONTRACT.and(Contract.of(kept, lost, Binding.of(strays, Queue.quorum("strays"), "")));
        broker.start(Worker.builder(contract).handle(REMIND, record).handle(NOW, record));
        Client client = broker.client(contract);
        Duration delay = Duration.ofMillis(250);

        client.publishAll(Collections.nCopies(100, lost.message(new Remind("x")).delay(delay)))
                .forEach(Result::getOrThrow);
        client.publish(kept.message(new Remind("x")).delay(delay)).getOrThrow();
        client.publish(REMIND.message(new Remind("ann")).delay(delay)).getOrThrow();

        assertThat(arrived.poll(30, TimeUnit.SECONDS)).isNotNull();
        broker.awaitDepth("strays", 1);
        assertThat(contract.check().getOrThrow().warnings().toString()).doesNotContain("delayable");
    }

    @Test
    void oneThatGoesStraightToItsQueueArrivesAsIfPublishedThen(TestBroker broker) throws InterruptedException {
        Command<Remind> straight =
                Command.of(Queue.classic("straight").dropPoison(), Remind.class).delayable(Duration.ofSeconds(1));
        broker.start(Worker.builder(Contract.of(straight)).handle(straight, record));

        broker.client(Contract.of(straight))
                .publish(straight.message(new Remind("ann")).delay(Duration.ofMillis(250)))
                .getOrThrow();

        Delivery<Remind> delivery = arrived.take();
        assertThat(delivery.routingKey()).isEqualTo("straight");
        assertThat(delivery.headers()).isEmpty();
    }

    @Test
    void theTestkitShowsWhatIsScheduledAndMakesItDue(TestBroker broker) throws InterruptedException {
        Command<Remind> yearly = REMIND.delayable(Duration.ofDays(366));
        broker.start(Worker.builder(Contract.of(yearly)).handle(yearly, delivery -> {
            arrived.add(delivery);
            return Handler.retry("no");
        }));
        Client client = broker.client(Contract.of(yearly));
        Instant due = Instant.now().plus(Duration.ofDays(365)).truncatedTo(ChronoUnit.SECONDS);
        client.publish(yearly.message(new Remind("ann")).at(due)).getOrThrow();
        client.publish(yearly.message(new Remind("bob")).delay(Duration.ofHours(2)))
                .getOrThrow();

        for (int look = 0; look < 3; look++) {
            assertThat(broker.scheduled(yearly))
                    .extracting(each -> each.payload().who())
                    .containsExactly("bob", "ann");
        }
        assertThat(broker.scheduled(yearly).get(1).due()).isEqualTo(due);
        assertThat(broker.makeDue(yearly)).isEqualTo(2);

        assertThat(broker.awaitDeadLetters(yearly, 2)).allSatisfy(letter -> {
            assertThat(letter.attempts()).isEqualTo(4);
            assertThat(letter.exchange()).contains("orders");
        });
        assertThat(arrived.take().attempt()).isOne();
        assertThat(broker.scheduled(yearly)).isEmpty();
    }

    @Test
    @ExclusiveBroker
    void theySurviveARestartOfTheBroker(TestBroker broker) throws InterruptedException {
        Instant due = Instant.now().plusSeconds(6);
        broker.client(CONTRACT)
                .publish(REMIND.message(new Remind("ann")).at(due))
                .getOrThrow();

        broker.faults().restartBroker().close();
        broker.start(Worker.builder(CONTRACT).handle(REMIND, record).handle(NOW, record));

        assertThat(arrived.poll(60, TimeUnit.SECONDS)).isNotNull();
        assertThat(arrivedAt.get("ann")).isAfterOrEqualTo(due);
    }

    @Test
    void aContractWithNoDelayDeclaresNothingMoreAndSenselessOnesAreRefused() {
        assertThat(Contract.of(NOW).check().getOrThrow().queues())
                .extracting(Queue::name)
                .containsExactly("reminders", "reminders.dlq");
        assertThat(Stream.of(Duration.ofMillis(999), Duration.ofDays(367), null))
                .allSatisfy(longest -> assertThat(
                                Contract.of(NOW.delayable(longest)).check().toString())
                        .contains("from a second to 366 days"));
    }
}
