package io.github.amqpcontract.interop;

import static java.time.Duration.ofMillis;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ErrorCode;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.worker.Worker;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The Java twin of the peer's contract.js. */
public final class Shared {
    public record Order(
            @Header("x-tenant") String tenant,
            @Header("x-version") long version,
            @Header("x-urgent") Optional<Boolean> urgent,
            @NotBlank String orderId,
            @Positive BigDecimal total,
            Instant placedAt,
            List<String> items,
            Optional<String> note) {}

    public record Job(String name) {}

    public record Quote(@NotBlank String sku) {}

    public record Price(long cents) {}

    public sealed interface QuoteError {}

    public record UnknownSku(String sku) implements QuoteError {}

    @ErrorCode("quote/sold-out")
    public record SoldOut(int weeks) implements QuoteError {}

    static final Exchange FAILED = Exchange.topic("failed");
    static final Retry BACKOFF =
            Retry.ttlBackoff().initialDelay(ofMillis(15)).multiplier(1.5).maxDelay(ofMillis(31));

    public static final Event<Order> PLACED = Event.of(Exchange.topic("orders"), "order.eu.placed", Order.class);
    public static final Subscription<Order> BILL = PLACED.consumedBy(
                    Queue.quorum("billing").deadLetterQueue(), "order.*.placed")
            .via(Exchange.topic("finance"));

    public static final Command<Job> QUORUM_BACKOFF =
            job(Queue.quorum("quorum-backoff").retry(BACKOFF).deadLetter(FAILED));
    public static final Command<Job> CLASSIC_BACKOFF =
            job(Queue.classic("classic-backoff").retry(BACKOFF.jitter(false)).deadLetter(FAILED));
    public static final Command<Job> QUORUM_REQUEUE =
            job(Queue.quorum("quorum-requeue").retry(Retry.immediateRequeue()).deadLetter(FAILED));
    public static final Command<Job> CLASSIC_REQUEUE =
            job(Queue.classic("classic-requeue").retry(Retry.immediateRequeue()).deadLetter(FAILED, "given-up"));
    public static final Binding FAILED_JOBS =
            Binding.of(FAILED, Queue.classic("failed-jobs").maxLength(100_000), "#");

    public static final Rpc<Quote, Price, QuoteError> QUOTE = Rpc.of(
            Queue.classic("quotes").maxPriority(5).deadLetter(FAILED), Quote.class, Price.class, QuoteError.class);

    public static final Contract CONTRACT = Contract.of(Shared.class).compatibleWithTypeScript();

    private Shared() {}

    static Command<Job> job(Queue queue) {
        return Command.of(Exchange.direct("jobs"), "job." + queue.name(), queue, Job.class);
    }

    static Worker.Builder worker() {
        return Worker.builder(CONTRACT).partial();
    }
}
