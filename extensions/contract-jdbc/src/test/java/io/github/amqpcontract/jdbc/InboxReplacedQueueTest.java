package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.worker.Delivery;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each delivery here goes through a new inbox, as in a process of its own. */
class InboxReplacedQueueTest extends DatabaseTest {
    public record Order(@MessageId String id) {}

    private static final Event<Order> PLACED = Event.of(Exchange.topic("orders"), "placed", Order.class);
    private static final Queue FIRST = Queue.classic("billing").deadLetterQueue();
    private static final Queue SECOND = Queue.quorum("billing-2").deadLetterQueue();
    private static final Queue THIRD = Queue.quorum("billing-3").deadLetterQueue();

    @Test
    void theReleasesBeforeDuringAndAfterAReplacementShareTheirIds() throws Throwable {
        assertEachIdHasOneEffect(List.of(
                PLACED.consumedBy(FIRST), PLACED.consumedBy(SECOND.replaces(FIRST)), PLACED.consumedBy(SECOND)));
    }

    @Test
    void soDoThoseOfACommandWhoseKeyIsItsQueuesName() throws Throwable {
        assertEachIdHasOneEffect(List.of(
                Command.of(FIRST, Order.class),
                Command.of(SECOND.replaces(FIRST), Order.class),
                Command.of(SECOND, Order.class)));
    }

    @Test
    void soDoThoseOfAQueueThatSomeoneElseDeclared() throws Throwable {
        assertEachIdHasOneEffect(List.of(
                Command.of(FIRST.existing(), Order.class),
                Command.of(SECOND.replaces(FIRST.existing()), Order.class),
                Command.of(SECOND, Order.class)));
    }

    @Test
    void soDoAllInALineOfReplacementsThatLeadsBackToTheFirstName() throws Throwable {
        assertEachIdHasOneEffect(List.of(
                PLACED.consumedBy(FIRST),
                PLACED.consumedBy(SECOND.replaces(FIRST)),
                PLACED.consumedBy(THIRD.replaces(SECOND)),
                PLACED.consumedBy(THIRD),
                PLACED.consumedBy(FIRST.replaces(THIRD))));
    }

    @Test
    void whatTheNewQueueHandledBeforeAnyReleaseSaidReplacesStillCounts() throws Throwable {
        deliver(PLACED.consumedBy(SECOND), "o1");
        deliver(PLACED.consumedBy(SECOND.replaces(FIRST)), "o1");
        deliver(PLACED.consumedBy(SECOND), "o1");

        assertThat(effects()).containsExactly("o1");
    }

    @Test
    void anotherSubscriberOfTheEventHasItsOwnIds() throws Throwable {
        deliver(PLACED.consumedBy(SECOND.replaces(FIRST)), "o1");
        deliver(PLACED.consumedBy(THIRD), "o1");

        assertThat(effects()).containsExactly("o1", "o1");
    }

    /** The releases come up in order. Then each handles an id of its own, and all the others get it too. */
    private void assertEachIdHasOneEffect(List<Source<Order>> releases) throws Throwable {
        for (Source<Order> release : releases) {
            deliver(release, "first");
        }
        for (int first = 0; first < releases.size(); first++) {
            deliver(releases.get(first), "o" + first);
            for (Source<Order> release : releases) {
                deliver(release, "o" + first);
            }
        }

        assertThat(effects()).hasSize(releases.size() + 1).doesNotHaveDuplicates();
    }

    private void deliver(Source<Order> source, String id) throws Throwable {
        Inbox.of(database)
                .<Order>once((delivery, connection) ->
                        write(connection, delivery.payload().id()))
                .handle(Delivery.of(source, new Order(id)).getOrThrow())
                .getOrThrow();
    }
}
