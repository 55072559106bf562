package io.github.amqpcontract.examples;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import jakarta.validation.constraints.NotBlank;
import java.time.Duration;

/** The contract of the demos about time and flow. */
public final class Reminders {
    public record Remind(@NotBlank String customer) {}

    public record Mail(int number) {}

    static final Exchange UNROUTED = Exchange.fanout("unrouted");
    static final Exchange SHOP = Exchange.topic("shop").alternate(UNROUTED);
    static final Queue REMINDERS = Queue.quorum("reminders").deadLetterQueue();

    public static final Binding KEEP = Binding.of(UNROUTED, Queue.quorum("unrouted"), "");
    public static final Command<Remind> REMIND =
            Command.of(SHOP, "order.remind", REMINDERS, Remind.class).delayable(Duration.ofDays(30));
    public static final Command<Mail> MAIL = Command.of(
            SHOP, "mail.send", Queue.quorum("mail").retry(Retry.ttlBackoff()).deadLetterQueue(), Mail.class);

    public static final Contract CONTRACT = Contract.of(Reminders.class);

    private Reminders() {}
}
