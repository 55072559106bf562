package io.github.amqpcontract.soak.transfers;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import java.time.Duration;

/** The contract: a transfer that has left one account, and is to be credited to another. */
public final class TransferContract {
    public record Transfer(long id, int payer, int payee, long cents) {}

    static final Queue CREDITS = Queue.quorum("credits")
            .singleActiveConsumer()
            .retry(Retry.ttlBackoff().initialDelay(Duration.ofMillis(20)))
            .deadLetterQueue();

    public static final Command<Transfer> CREDIT =
            Command.of(Exchange.direct("bank"), "credit", CREDITS, Transfer.class);

    static final Contract CONTRACT = Contract.of(CREDIT);
    static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private TransferContract() {}
}
