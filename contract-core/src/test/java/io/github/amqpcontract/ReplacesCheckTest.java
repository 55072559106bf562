package io.github.amqpcontract;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.wire.DirectAddress;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReplacesCheckTest {
    record Order(String id) {}

    private static final Event<Order> PLACED = Event.of(Exchange.topic("orders"), "placed", Order.class);
    private static final Queue OLD = Queue.classic("billing").deadLetterQueue();
    private static final Queue NEW = Queue.quorum("billing-2").deadLetterQueue();

    static final class PublicFields {
        public static final Queue FIRST = OLD;
        public static final Subscription<Order> BILL = PLACED.consumedBy(NEW.replaces(FIRST));

        private PublicFields() {}
    }

    private static String mistakes(Part... parts) {
        return Contract.of(parts).check().match(ok -> "", String::valueOf, String::valueOf);
    }

    private static Replacement replacement(Part... parts) {
        return Replacement.in(Contract.of(parts).check().getOrThrow()).get(0);
    }

    @Test
    void everyOptionKeepsTheReplacedQueue() {
        Queue queue = Queue.classic("new")
                .replaces(OLD)
                .durable(false)
                .autoDelete()
                .existing()
                .partitions(2)
                .maxLength(1)
                .retry(Retry.none())
                .dropPoison();

        assertThat(queue.replaced()).contains(OLD);
        assertThat(NEW.replaces(OLD)).isNotEqualTo(NEW);
    }

    @Test
    void theTopologyIsTheNewQueuesEvenIfTheOldOneIsAPublicField() {
        assertThat(Contract.of(PublicFields.class).check().getOrThrow().queues())
                .extracting(Queue::name)
                .containsExactlyInAnyOrder("billing-2", "billing-2.dlq");
    }

    @Test
    void aPairThatCannotWorkIsRefusedWithItsReason() {
        assertThat(mistakes(NEW.replaces(null))).contains("null or has no name");
        assertThat(mistakes(NEW.replaces(Queue.classic("billing-2")))).contains("both under one name");
        assertThat(mistakes(NEW.replaces(Queue.stream("log")))).contains("never empties a stream");
        assertThat(mistakes(Queue.stream("log").replaces(OLD))).contains("never empties a stream");
        assertThat(mistakes(Queue.perInstance("cache").replaces(OLD))).contains("goes with its worker");
        assertThat(mistakes(NEW.replaces(OLD.autoDelete()))).contains("as soon as its workers let go");
        assertThat(mistakes(NEW.replaces(Queue.classic("b".repeat(240))))).contains("too long");
        assertThat(mistakes(NEW.replaces(OLD), PLACED.consumedBy(OLD))).contains("still uses");
        assertThat(mistakes(NEW.replaces(OLD), Queue.quorum("third").replaces(OLD)))
                .contains("Only one queue can take over");
    }

    @Test
    void theOldQueueMustBeOneThatAWorkerCouldConsume() {
        assertThat(mistakes(PLACED.consumedBy(NEW.replaces(Queue.classic("billing")))))
                .contains("nowhere to put a failed message");
        assertThat(mistakes(NEW.replaces(OLD.deliveryLimit(3)))).contains("refuses x-delivery-limit");
        assertThat(mistakes(NEW.replaces(Queue.quorum("billing").partitions(3))))
                .contains("no power of two");
    }

    @Test
    void theOldQueuesPartsAreThoseThatItsOwnContractHad() {
        Queue old = OLD.retry(Retry.ttlBackoff());
        Topology before = Contract.of(Command.of(old, Order.class).delayable(ofSeconds(2)))
                .check()
                .getOrThrow();

        Replacement replacement =
                replacement(Command.of(NEW.replaces(old), Order.class).delayable(ofSeconds(2)));

        assertThat(replacement.oldQueues()).containsExactlyInAnyOrderElementsOf(before.queues());
        assertThat(replacement.oldExchanges()).containsExactlyInAnyOrderElementsOf(before.exchanges());
        assertThat(replacement.oldBindings()).containsExactlyInAnyOrderElementsOf(before.bindings());
    }

    @Test
    void aDeadLetterQueueThatTheNewQueueKeepsDoesNotGoWithTheOld() {
        Exchange dlx = Exchange.fanout("billing.dlx");

        Replacement replacement = replacement(
                Queue.quorum("billing-2").deadLetter(dlx).replaces(OLD),
                Binding.of(dlx, Queue.quorum("billing.dlq"), ""));

        assertThat(replacement.oldQueues()).extracting(Queue::name).containsExactly("billing");
        assertThat(replacement.oldExchanges()).isEmpty();
    }

    @Test
    void aCommandThatWasAddressedToTheOldQueueHasItsSource() {
        Command<Order> bill = Command.of(NEW.replaces(OLD), Order.class);
        Topology topology =
                Contract.of(bill, PLACED.consumedBy(bill.queue())).check().getOrThrow();
        Encoded stored = DirectAddress.stored(
                bill, bill.message(new Order("1")).encode(Limits.defaults()).getOrThrow());

        assertThat(stored.routingKey()).isEqualTo("billing");
        assertThat(topology.sourceOf("billing", stored)).contains(bill);
        assertThat(topology.sourceOf("billing-2", stored)).contains(bill);
    }

    @Test
    void theStepIsTheLastOneRecordedUnlessThereIsNothingToReplace() {
        Replacement replacement = replacement(PLACED.consumedBy(NEW.replaces(OLD)));
        Set<String> records = Set.of("billing-2.replaces-billing.begun", "billing-2.replaces-billing.switched");

        assertThat(replacement.step(name -> false, "billing"::equals)).isEqualTo(MigrationStep.WAITING);
        assertThat(replacement.step(records::contains, "billing"::equals)).isEqualTo(MigrationStep.SWITCHED);
        assertThat(replacement.step(name -> false, name -> false)).isEqualTo(MigrationStep.RETIRED);
    }
}
