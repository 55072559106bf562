package io.github.amqpcontract.soak.migration;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The contract of one release. Each odd release replaces every queue, and the next no longer says so. The ledger goes from four
 * partitions to eight and back. Billing goes from classic to quorum, and mail gets a new length limit. The others are renamed.
 */
record Release(int number) {
    /** A lane's messages with one key are published in the order of their numbers. */
    record Item(@MessageId String id, Lane lane, String key, long number) {}

    enum Lane {
        /** Partitioned, and through the outbox. */
        LEDGER(true),
        /** Two bindings of one queue. */
        AUDIT(true),
        /** A command that goes straight to its queue, half of them through the outbox. */
        DESK(true),
        /** An event, with delays, retries in wait queues and dead letters. */
        BILLING(false),
        /** The same for a command that goes straight to its queue. */
        MAIL(false),
        /** An RPC. */
        QUOTE(false);

        final boolean ordered;

        Lane(boolean ordered) {
            this.ordered = ordered;
        }
    }

    static final Duration HEARTBEAT = ofSeconds(4);
    static final Duration LONGEST_DELAY = ofMillis(1_750);

    private static final Exchange SHOP = Exchange.topic("shop");
    static final Event<Item> BOOKED = Event.of(SHOP, "booked", Item.class).partitionedBy("key");
    static final Event<Item> OPENED = Event.of(SHOP, "opened", Item.class);
    static final Event<Item> CLOSED = Event.of(SHOP, "closed", Item.class);
    static final Event<Item> PLACED = Event.of(SHOP, "placed", Item.class).delayable(LONGEST_DELAY);

    private static final Retry IN_PLACE = Retry.ttlBackoff().maxRetries(3).initialDelay(ofMillis(300));
    private static final Retry WAITING = Retry.ttlBackoff().maxRetries(1).initialDelay(ofSeconds(2));

    /** The release that a process is to run from its next start. */
    static Release of(Path folder, String process) {
        try {
            return new Release(Integer.parseInt(Files.readString(folder.resolve(process + ".release"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void giveTo(Path folder, String process) throws IOException {
        Files.writeString(folder.resolve(process + ".release"), Integer.toString(number));
    }

    Contract contract() {
        return Contract.of(ledger(), opened(), closed(), desk(), billing(), mail(), quote());
    }

    /** All but the RPC's. */
    List<Source<Item>> sources() {
        return List.of(ledger(), opened(), closed(), desk(), billing(), mail());
    }

    Source<Item> ledger() {
        return BOOKED.consumedBy(queue(age -> Queue.quorum(age % 2 == 0 ? "ledger" : "ledger-8")
                .partitions(age % 2 == 0 ? 4 : 8)
                .retry(IN_PLACE)));
    }

    Source<Item> opened() {
        return OPENED.consumedBy(ordered("audit"));
    }

    Source<Item> closed() {
        return CLOSED.consumedBy(ordered("audit"));
    }

    Command<Item> desk() {
        return Command.of(ordered("desk"), Item.class);
    }

    Source<Item> billing() {
        return PLACED.consumedBy(
                queue(age -> (age == 0 ? Queue.classic("billing-0") : Queue.quorum("billing-" + age)).retry(WAITING)));
    }

    Command<Item> mail() {
        return Command.of(
                        queue(age -> Queue.quorum("mail-" + age)
                                .maxLength(1_000_000 + age)
                                .retry(WAITING)),
                        Item.class)
                .delayable(LONGEST_DELAY);
    }

    Rpc<Item, Item, ?> quote() {
        return Rpc.of(queue(age -> Queue.quorum("quote-" + age)), Item.class, Item.class);
    }

    private Queue ordered(String name) {
        return queue(
                age -> Queue.quorum(name + "-" + age).singleActiveConsumer().retry(IN_PLACE));
    }

    private Queue queue(IntFunction<Queue> byAge) {
        int age = (number + 1) / 2;
        Queue queue = byAge.apply(age).deadLetterQueue();
        return number % 2 == 0 ? queue : queue.replaces(byAge.apply(age - 1).deadLetterQueue());
    }
}
