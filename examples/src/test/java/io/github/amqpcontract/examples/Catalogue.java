package io.github.amqpcontract.examples;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.examples.Orders.OrderPlaced;
import io.github.amqpcontract.examples.Orders.Ship;

/** The declarations that the manual shows. */
public final class Catalogue {
    public record Entry(String account, long cents) {}

    static final Exchange FAILED = Exchange.topic("failed");
    static final Queue EMAILS = Queue.quorum("emails")
            .maxLength(100_000)
            .retry(Retry.ttlBackoff().maxRetries(5).initialDelay(ofSeconds(2)))
            .deadLetter(FAILED);

    public static final Binding KEEP_FAILED = Binding.of(FAILED, Queue.quorum("failed"), "#");
    public static final Subscription<OrderPlaced> EMAIL = Orders.PLACED.consumedBy(EMAILS, "order.eu.placed");

    static final Exchange CRM = Exchange.topic("crm");
    static final Queue CONTACTS = Queue.quorum("crm.contacts").deadLetterQueue();

    public static final Subscription<OrderPlaced> CONTACT =
            Orders.PLACED.consumedBy(CONTACTS).via(CRM);
    public static final Command<Ship> SHIP_FROM_CRM = Orders.SHIP.via(CRM);

    static final Queue LEDGER =
            Queue.stream("ledger").maxAge(ofDays(30)).retry(Retry.ttlBackoff()).deadLetterQueue();

    public static final Event<Entry> BOOKED = Event.of(Exchange.topic("books"), "entry.booked", Entry.class);
    public static final Subscription<Entry> READ = BOOKED.consumedBy(LEDGER);

    public static final Contract CONTRACT = Contract.of(Catalogue.class).and(Orders.CONTRACT);

    private Catalogue() {}
}
