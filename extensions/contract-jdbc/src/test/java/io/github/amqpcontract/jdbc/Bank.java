package io.github.amqpcontract.jdbc;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.Positive;

/** The contract that the tests share. */
public final class Bank {
    public record Entry(String account, @Positive int number) {
        @Override
        public String toString() {
            return account + number;
        }
    }

    static final Exchange BANK = Exchange.topic("bank");
    static final Queue LEDGER = Queue.classic("ledger")
            .retry(Retry.immediateRequeue().maxRetries(1))
            .deadLetterQueue();

    public static final Event<Entry> POSTED = Event.of(BANK, "posted", Entry.class);
    public static final Subscription<Entry> BOOK = POSTED.consumedBy(LEDGER);

    /** Unroutable until a test binds it. */
    public static final Event<Entry> STRAY =
            Event.of(BANK, "stray", Entry.class).externalConsumers();

    public static final Contract CONTRACT = Contract.of(Bank.class);

    private Bank() {}

    /** Its message id is its account and number, such as {@code a1}. */
    static Outgoing<Entry> entry(Event<Entry> event, String account, int number) {
        return event.message(new Entry(account, number)).messageId(account + number);
    }
}
