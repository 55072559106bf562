package io.github.amqpcontract.workflow;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import jakarta.validation.constraints.PositiveOrZero;
import java.time.Duration;
import java.util.function.Consumer;

/** The contract and the workflow that the tests share. */
public final class ParcelDesk {
    public record Booked(String parcel, Duration patience) {}

    public record Weighed(String parcel, int grams) {}

    public record Paid(String parcel) {}

    public record Printed(String parcel) {}

    public record Task(String parcel, String what) {}

    public sealed interface Shipment {}

    public record Paying(String parcel, @PositiveOrZero int grams) implements Shipment {}

    public record Printing(String parcel) implements Shipment {}

    public record Done() implements Shipment {}

    public record Failed() implements Shipment {}

    public record Refunded() implements Shipment {}

    static final Duration LONG = Duration.ofHours(1);

    public static final Command<Booked> BOOKED = Command.of(queue("booked"), Booked.class);
    public static final Command<Weighed> WEIGHED = Command.of(queue("weighed"), Weighed.class);
    public static final Command<Paid> PAID = Command.of(queue("paid"), Paid.class);
    public static final Command<Printed> PRINTED = Command.of(queue("printed"), Printed.class);
    public static final Command<Task> TASK = Command.of(queue("tasks"), Task.class);
    public static final Contract CONTRACT = Contract.of(ParcelDesk.class);

    private ParcelDesk() {}

    static Workflow<Shipment> shipping() {
        return shipping(transition -> {});
    }

    /** Each transition first tells {@code inside} of itself, as "paid P-1", so that a test can hold or fail it. */
    static Workflow<Shipment> shipping(Consumer<String> inside) {
        return Workflow.of("shipping", Shipment.class)
                .key(BOOKED, Booked::parcel)
                .key(WEIGHED, Weighed::parcel)
                .key(PAID, Paid::parcel)
                .key(PRINTED, Printed::parcel)
                .start(BOOKED, booked -> {
                    inside.accept("start " + booked.parcel());
                    return Step.to(new Paying(booked.parcel(), 0))
                            .send(TASK.message(new Task(booked.parcel(), "pay")))
                            .timeout(booked.patience());
                })
                .on(Paying.class, WEIGHED, (paying, weighed) -> {
                    inside.accept("weighed " + paying.parcel());
                    return Step.to(new Paying(paying.parcel(), paying.grams() + weighed.grams()));
                })
                .on(Paying.class, PAID, (paying, paid) -> {
                    inside.accept("paid " + paying.parcel());
                    return Step.to(new Printing(paid.parcel())).send(TASK.message(new Task(paid.parcel(), "print")));
                })
                .onTimeout(Paying.class, paying -> {
                    inside.accept("timeout " + paying.parcel());
                    return Step.end(new Failed()).send(TASK.message(new Task(paying.parcel(), "release")));
                })
                .on(Printing.class, PRINTED, (printing, printed) -> Step.end(new Done()))
                .withoutTimeout(Printing.class)
                .on(
                        Failed.class,
                        PAID,
                        (failed, paid) ->
                                Step.end(new Refunded()).send(TASK.message(new Task(paid.parcel(), "refund"))));
    }

    private static Queue queue(String name) {
        return Queue.classic(name)
                .retry(Retry.ttlBackoff()
                        .maxRetries(2)
                        .initialDelay(Duration.ofSeconds(30))
                        .multiplier(1))
                .deadLetterQueue();
    }
}
