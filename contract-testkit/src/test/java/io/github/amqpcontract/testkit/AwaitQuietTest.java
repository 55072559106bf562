package io.github.amqpcontract.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.StreamPosition;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

@AmqpTest
class AwaitQuietTest {
    record Hop(int left) {}

    private static final Command<Hop> PING = Command.of(Queue.quorum("ping").deadLetterQueue(), Hop.class);
    private static final Command<Hop> PONG = Command.of(Queue.classic("pong").deadLetterQueue(), Hop.class);
    private static final Contract BOTH = Contract.of(PING, PONG);

    private final List<Integer> handled = new CopyOnWriteArrayList<>();

    private Result<Void, HandlerError> note(Delivery<Hop> delivery) {
        handled.add(delivery.payload().left());
        return Result.ok();
    }

    /** It does not wait for the confirm, so at times only an unconfirmed publish is under way. */
    private Handler<Hop> passOn(Client client, Command<Hop> next) {
        return delivery -> {
            if (delivery.payload().left() > 1) {
                var unused =
                        client.publishAsync(next, new Hop(delivery.payload().left() - 1));
            }
            return note(delivery);
        };
    }

    @Test
    void waitsForEveryStepOfServicesThatItDidNotStartItself(TestBroker broker) {
        try (Client client =
                        Client.builder(BOTH).uri(broker.directUri()).connect().getOrThrow();
                Worker worker = Worker.builder(BOTH)
                        .handle(PING, passOn(client, PONG))
                        .handle(PONG, passOn(client, PING))
                        .uri(broker.directUri())
                        .start()
                        .getOrThrow()) {
            for (int round = 1; round <= 10; round++) {
                var unused = client.publishAsync(PING, new Hop(10));

                broker.awaitQuiet();

                assertThat(handled).hasSize(10 * round);
            }
        }
    }

    @Test
    void waitsThroughASilentHandlerAndLeavesQueuesWithNoConsumer(TestBroker broker) {
        broker.start(Worker.builder(BOTH).partial().handle(PING, delivery -> {
            Thread.sleep(400);
            return note(delivery);
        }));
        broker.publish(PONG, new Hop(2));
        broker.publish(PING, new Hop(1));

        broker.awaitQuiet();

        assertThat(handled).containsExactly(1);
        assertThat(broker.depth("pong")).isOne();
    }

    @Test
    void waitsForAStreamAPerInstanceQueueAndEachPartition(TestBroker broker) {
        Event<Hop> hopped = Event.of(Exchange.topic("hops"), "hop", Hop.class).partitionedBy("left");
        var streamed = hopped.consumedBy(Queue.stream("log").deadLetterQueue());
        var own = hopped.consumedBy(Queue.perInstance("cache"));
        var parted = hopped.consumedBy(Queue.quorum("parts").partitions(2).deadLetterQueue());
        broker.start(Worker.builder(Contract.of(streamed, own, parted))
                .handle(streamed, this::note, options -> options.startAt(StreamPosition.first()))
                .handle(own, this::note)
                .handle(parted, this::note));

        for (int round = 1; round <= 10; round++) {
            broker.publish(hopped, new Hop(round));
            broker.awaitQuiet();

            assertThat(handled).hasSize(3 * round);
        }
        // A stream's count takes seconds to show the messages that it keeps, and they are no work.
        broker.awaitDepth("log", 10);
        broker.awaitQuiet();
    }

    @Test
    void waitsForACallAndItsCallback(TestBroker broker) {
        Rpc<Hop, Hop, Void> echo = Rpc.of(Queue.classic("echo").deadLetterQueue(), Hop.class, Hop.class);
        broker.start(Worker.builder(Contract.of(echo)).serve(echo, request -> Result.ok(request.payload())));

        var unused = broker.client(Contract.of(echo))
                .callAsync(echo, new Hop(7), ofSeconds(30))
                .thenAccept(reply -> {
                    LockSupport.parkNanos(ofMillis(200).toNanos());
                    handled.add(reply.getOrThrow().left());
                });
        broker.awaitQuiet();

        assertThat(handled).containsExactly(7);
        assertThat(broker.published(echo.requests())).containsExactly(new Hop(7));
    }

    @Test
    void waitsForMessagesThatWentBackToTheirQueue(TestBroker broker) {
        AtomicBoolean cut = new AtomicBoolean();
        broker.start(Worker.builder(Contract.of(PING)).handle(PING, delivery -> {
            if (delivery.payload().left() == 2 && cut.compareAndSet(false, true)) {
                broker.faults().cutConnections();
            }
            return note(delivery);
        }));

        try (var twice = broker.faults().deliverTwice()) {
            broker.publish(PING, new Hop(1));
            broker.awaitQuiet();
        }
        assertThat(handled).containsExactly(1, 1);

        broker.publish(PING, new Hop(2));
        broker.awaitQuiet();
        assertThat(handled).containsExactly(1, 1, 2, 2);
    }

    @Test
    void waitsForAConsumerOfAnotherLibrary(TestBroker broker) throws Exception {
        broker.declare(BOTH);
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(broker.uri());
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
            channel.basicQos(1);
            channel.basicConsume(
                    "pong",
                    (tag, message) -> {
                        LockSupport.parkNanos(ofMillis(100).toNanos());
                        handled.add(0);
                        channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
                    },
                    tag -> {});
            broker.publish(PONG, new Hop(1));
            broker.publish(PONG, new Hop(2));

            broker.awaitQuiet();

            assertThat(handled).hasSize(2);
        }
    }

    @Test
    void waitsForABatchThatIsDueSoonButNotForAPausedQueue(TestBroker broker) {
        Worker worker = broker.start(Worker.builder(BOTH)
                .handle(PONG, this::note)
                .handleBatch(PING, batch -> note(batch.get(0)), options -> options.batch(10, ofMillis(300))));
        worker.pause(PONG.queue());
        broker.publish(PONG, new Hop(2));
        broker.publish(PING, new Hop(1));

        broker.awaitQuiet();

        assertThat(handled).containsExactly(1);
    }

    @Test
    void waitsOutABriefPostponementButNotAnOutage(TestBroker broker) {
        AtomicBoolean deadlocked = new AtomicBoolean();
        broker.start(Worker.builder(BOTH)
                .handle(PING, hop -> deadlocked.getAndSet(true) ? note(hop) : Handler.postpone("a deadlock", null))
                .handle(PONG, hop -> Handler.postpone("an outage", null)));

        broker.publish(PING, new Hop(1));
        broker.awaitQuiet();
        assertThat(handled).containsExactly(1);

        broker.publish(PONG, new Hop(2));
        broker.awaitQuiet();
    }

    @Test
    void saysWhatIsOutstandingAndWhere(TestBroker broker) {
        CountDownLatch begun = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        broker.start(Worker.builder(BOTH).partial().handle(PING, delivery -> {
            begun.countDown();
            release.await();
            return Result.ok();
        }));
        Client client = broker.client(BOTH);
        client.publish(PING.message(new Hop(1)).messageId("stuck-1")).getOrThrow();
        Awaitility.await().until(() -> begun.getCount() == 0);
        broker.faults().withholdConfirms();
        var unused = client.publishAsync(PONG, new Hop(2));

        assertThatThrownBy(broker.timeout(ofMillis(200))::awaitQuiet)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "Waited 200 ms for quiet",
                        "the worker of queue \"ping\": a handler is running for message stuck-1",
                        "with key \"pong\" is unconfirmed");
        release.countDown();
    }

    @Test
    void isNotHeldUpByAnotherTestsServices(TestBroker broker) {
        CountDownLatch release = new CountDownLatch(1);
        try (TestBroker other = TestBroker.open()) {
            other.start(Worker.builder(Contract.of(PING)).handle(PING, delivery -> {
                release.await();
                return Result.ok();
            }));
            other.client(Contract.of(PING)).publish(PING, new Hop(1)).getOrThrow();

            broker.awaitQuiet();

            assertThat(broker.published(PING)).isEmpty();
            release.countDown();
        }
    }
}
