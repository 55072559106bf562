package io.github.amqpcontract.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.wire.DirectAddress;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What clients and workers do with {@code replaces} before anyone migrates. */
@AmqpTest
class ReplacedQueueTest {
    record Order(int number) {}

    private static final Event<Order> PLACED = Event.of(Exchange.topic("orders"), "placed", Order.class);
    private static final Queue OLD = Queue.classic("billing").deadLetterQueue();
    private static final Queue NEW = Queue.quorum("billing-2").deadLetterQueue();
    private static final Subscription<Order> BEFORE = PLACED.consumedBy(OLD);
    private static final Subscription<Order> BILL = PLACED.consumedBy(NEW.replaces(OLD));

    private final List<Order> handled = new CopyOnWriteArrayList<>();
    private final Handler<Order> record = delivery -> {
        handled.add(delivery.payload());
        return Result.ok();
    };

    @Test
    void twoReleasesSideBySideHandleEachMessageOnce(TestBroker broker) {
        broker.start(Worker.builder(Contract.of(BEFORE)).handle(BEFORE, record));
        broker.start(Worker.builder(Contract.of(BILL)).handle(BILL, record));
        Client client = broker.client(Contract.of(BILL));

        for (int number = 0; number < 20; number++) {
            client.publish(PLACED, new Order(number)).getOrThrow();
        }
        broker.awaitQuiet();

        assertThat(handled).hasSize(20).doesNotHaveDuplicates();
        assertThat(broker.depth("billing-2")).isZero();
    }

    @Test
    void anOldQueueThatIsLostComesBackAndPausingTheNewOnePausesIt(TestBroker broker) {
        broker.declare(Contract.of(BEFORE));
        Worker worker = broker.start(Worker.builder(Contract.of(BILL)).handle(BILL, record));
        Client client = broker.client(Contract.of(BILL));

        broker.deleteQueue("billing");
        await().until(() -> client.publish(PLACED, new Order(1)).isOk());
        await().until(() -> handled.size() == 1);
        worker.pause(BILL.queue());
        client.publish(PLACED, new Order(2)).getOrThrow();

        broker.awaitDepth("billing", 1);
        assertThat(broker.depth("billing-2")).isZero();
    }

    @Test
    void withNoOldQueueTheNewOneIsUsedAndAStaleDeclarationDoesNotUndoThat(TestBroker broker) {
        Client client = broker.client(Contract.of(BILL));
        client.publish(PLACED, new Order(1)).getOrThrow();

        broker.declare(Contract.of(BEFORE));
        broker.start(Worker.builder(Contract.of(BILL)).handle(BILL, record));

        await().until(() -> handled.equals(List.of(new Order(1))));
    }

    @Test
    void aCommandGoesToTheOldQueueWhereAnEarlierReleaseHandlesItDelayedOrNot(TestBroker broker) {
        Command<Order> before = Command.of(OLD, Order.class).delayable(ofSeconds(1));
        Command<Order> bill = Command.of(NEW.replaces(OLD), Order.class).delayable(ofSeconds(1));
        broker.start(Worker.builder(Contract.of(before)).handle(before, record));
        Client client = broker.client(Contract.of(bill));

        client.publish(bill, new Order(1)).getOrThrow();
        client.publish(bill.message(new Order(2)).delay(ofSeconds(1).dividedBy(4)))
                .getOrThrow();

        await().until(() -> handled.size() == 2);
    }

    @Test
    void aStoredCommandGoesToTheQueueOfWhicheverReleasePublishesIt(TestBroker broker) {
        Command<Order> bill = Command.of(NEW.replaces(OLD), Order.class);
        Encoded stored = DirectAddress.stored(
                bill, bill.message(new Order(1)).encode(Limits.defaults()).getOrThrow());

        broker.client(Contract.of(Command.of(OLD, Order.class))).publish(stored).getOrThrow();
        broker.client(Contract.of(bill)).publish(stored).getOrThrow();
        broker.client(Contract.of(Command.of(NEW, Order.class))).publish(stored).getOrThrow();

        broker.awaitDepth("billing", 2);
        broker.awaitDepth("billing-2", 1);
    }

    @Test
    void anotherTypeUnderTheSameNameFailsTheStartWhichNamesTheTypeAndTheCure(TestBroker broker) {
        Queue limited = Queue.quorum("limited").maxLength(5).deadLetterQueue();
        broker.declare(Contract.of(OLD, limited));

        var started = Client.builder(Contract.of(
                        Queue.quorum("billing").deadLetterQueue(),
                        Queue.classic("limited").deadLetterQueue()))
                .uri(broker.uri())
                .connect();

        assertThat(started.<String>match(String::valueOf, String::valueOf, Throwable::getMessage))
                .contains(
                        "\"billing\" differs on the broker: its type is classic there, and quorum in the contract",
                        "\"limited\" differs on the broker: its type is quorum there, and classic in the contract",
                        "replaces()")
                .doesNotContain("x-overflow");
    }
}
