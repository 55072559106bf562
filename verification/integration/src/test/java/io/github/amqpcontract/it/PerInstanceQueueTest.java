package io.github.amqpcontract.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@AmqpTest
class PerInstanceQueueTest {
    public record Evict(String key) {}

    private static final Event<Evict> EVICTED = Event.of(Exchange.topic("cache"), "evicted", Evict.class);
    private static final Subscription<Evict> CLEAR = EVICTED.consumedBy(
            Queue.perInstance("cache").retry(Retry.ttlBackoff().initialDelay(Duration.ofMillis(10))));
    private static final Contract CONTRACT = Contract.of(CLEAR);

    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void everyWorkerGetsEveryMessageAndRetriesItByItself(TestBroker broker) {
        broker.start(Worker.builder(CONTRACT).handle(CLEAR, hear("a")));
        broker.start(Worker.builder(CONTRACT)
                .topology(TopologyMode.VERIFY)
                .handle(
                        CLEAR,
                        delivery -> delivery.attempt() < 3
                                ? Handler.retry("busy")
                                : hear("b").handle(delivery)));

        broker.client(CONTRACT).publish(EVICTED, new Evict("1")).getOrThrow();

        await().untilAsserted(() -> assertThat(heard).containsExactlyInAnyOrder("a1", "b1"));
        assertThat(CONTRACT.check().getOrThrow().queues()).isEmpty();
        assertThat(CONTRACT.check().getOrThrow().warnings()).isEmpty();
    }

    @Test
    void havingNoInstanceIsOkOnlyIfNoOtherQueueIsExpected(TestBroker broker) {
        Client client = broker.client(CONTRACT);
        Client mixed = broker.client(CONTRACT.and(
                Contract.of(EVICTED.consumedBy(Queue.classic("audit").dropPoison()))));
        broker.deleteQueue("audit");

        assertThat(client.publish(EVICTED, new Evict("1")).isOk()).isTrue();
        assertThat(client.publish(EVICTED.message(new Evict("1")).encode().getOrThrow())
                        .isOk())
                .isTrue();
        assertThat(mixed.publish(EVICTED, new Evict("1")).isDefect()).isTrue();
    }

    @Test
    void aWorkerIsToldOfWhatItMissedAndItsOldQueueIsGone(TestBroker broker) {
        Worker worker = broker.start(Worker.builder(CONTRACT)
                .handle(CLEAR, hear("a"), options -> options.onMissed(() -> heard.add("missed"))));

        try (var unused = broker.faults().refuseConnections()) {
            broker.faults().cutConnections();
            awaitNothingBound(broker);
            assertThat(worker.health().state()).isEqualTo(Health.State.RECOVERING);
        }
        await().atMost(Duration.ofSeconds(30)).until(() -> heard.contains("missed"));
        broker.publish(EVICTED, new Evict("2"));

        await().untilAsserted(() -> assertThat(heard).endsWith("missed", "a2"));
    }

    @Test
    void aPauseMissesNothingAndACloseLeavesNothingEvenOnASharedConnection(TestBroker broker) {
        Connections shared = Connections.builder().uri(broker.uri()).build();
        try (Worker other = Worker.builder(
                        Contract.of(Command.of(Queue.classic("other").dropPoison(), Evict.class)))
                .connections(shared)
                .handle(Command.of(Queue.classic("other").dropPoison(), Evict.class), hear("other"))
                .start()
                .getOrThrow()) {
            try (Worker worker = Worker.builder(CONTRACT)
                    .connections(shared)
                    .handle(CLEAR, hear("a"), options -> options.onMissed(() -> heard.add("missed")))
                    .start()
                    .getOrThrow()) {
                worker.pause();
                broker.publish(EVICTED, new Evict("1"));
                worker.resume();
                await().untilAsserted(() -> assertThat(heard).containsExactly("a1"));
            }

            awaitNothingBound(broker);
            assertThat(other.health().state()).isEqualTo(Health.State.RUNNING);
        }
    }

    @Test
    void whatCannotWorkIsAContractError() {
        Queue own = Queue.perInstance("own");

        assertThat(Stream.of(
                        Command.of(own, Evict.class),
                        EVICTED.consumedBy(own.existing()),
                        EVICTED.consumedBy(own.singleActiveConsumer()),
                        EVICTED.partitionedBy("key").consumedBy(own.partitions(2))))
                .allMatch(source -> Contract.of(source).check().isErr());
    }

    private Handler<Evict> hear(String worker) {
        return delivery -> {
            heard.add(worker + delivery.payload().key());
            return Result.ok();
        };
    }

    /** A mandatory message comes back once no queue is bound for it. */
    private static void awaitNothingBound(TestBroker broker) {
        Encoded probe = EVICTED.message(new Evict("probe")).encode().getOrThrow();
        await().untilAsserted(
                        () -> assertThatThrownBy(() -> broker.publish(probe)).hasMessageContaining("reached no queue"));
    }
}
