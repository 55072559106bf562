package io.github.amqpcontract.examples;

import static java.time.Duration.ofMinutes;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.Workflow;

/** A parcel is booked: reserve a place on a van, take the payment, print the label, and undo what must be undone. */
public final class Bookings {
    public record Booked(String parcel, int cents) {}

    public record Reserved(String parcel) {}

    public record Paid(String parcel) {}

    public record Declined(String parcel) {}

    public record Charge(String parcel, int cents) {}

    public record Parcel(String parcel) {}

    public sealed interface Booking {}

    public record Reserving(String parcel, int cents) implements Booking {}

    public record Paying(String parcel) implements Booking {}

    public record Done() implements Booking {}

    public record Failed(String why) implements Booking {}

    static final Exchange PARCELS = Exchange.topic("parcels");
    static final Queue STEPS = queue("booking-steps");
    static final Queue VANS = queue("vans");
    static final Queue PAYMENTS = queue("payments");

    public static final Event<Booked> BOOKED = Event.of(PARCELS, "parcel.booked", Booked.class);
    public static final Event<Reserved> RESERVED = Event.of(PARCELS, "parcel.reserved", Reserved.class);
    public static final Event<Paid> PAID = Event.of(PARCELS, "parcel.paid", Paid.class);
    public static final Event<Declined> DECLINED = Event.of(PARCELS, "parcel.declined", Declined.class);

    public static final Subscription<Booked> ON_BOOKED = BOOKED.consumedBy(STEPS);
    public static final Subscription<Reserved> ON_RESERVED = RESERVED.consumedBy(STEPS);
    public static final Subscription<Paid> ON_PAID = PAID.consumedBy(STEPS);
    public static final Subscription<Declined> ON_DECLINED = DECLINED.consumedBy(STEPS);

    public static final Command<Parcel> RESERVE = Command.of(PARCELS, "van.reserve", VANS, Parcel.class);
    public static final Command<Parcel> RELEASE = Command.of(PARCELS, "van.release", VANS, Parcel.class);
    public static final Command<Charge> PAY = Command.of(PARCELS, "payment.take", PAYMENTS, Charge.class);
    public static final Command<Parcel> REFUND = Command.of(PARCELS, "payment.refund", PAYMENTS, Parcel.class);
    public static final Command<Parcel> PRINT = Command.of(PARCELS, "label.print", queue("labels"), Parcel.class);

    public static final Workflow<Booking> BOOKING = Workflow.of("booking", Booking.class)
            .key(ON_BOOKED, Booked::parcel)
            .key(ON_RESERVED, Reserved::parcel)
            .key(ON_PAID, Paid::parcel)
            .key(ON_DECLINED, Declined::parcel)
            .start(ON_BOOKED, Bookings::reserve)
            .on(Reserving.class, ON_RESERVED, (reserving, reserved) -> charge(reserving))
            .onTimeout(Reserving.class, reserving -> release(reserving.parcel(), "no van"))
            .on(Paying.class, ON_PAID, (paying, paid) -> end(new Done(), PRINT, paid.parcel()))
            .on(Paying.class, ON_DECLINED, (paying, declined) -> release(paying.parcel(), "declined"))
            .onTimeout(Paying.class, paying -> release(paying.parcel(), "not paid in time"))
            .on(Failed.class, ON_PAID, (failed, late) -> end(failed, REFUND, late.parcel()))
            .ignore(Failed.class, ON_RESERVED)
            .ignore(Failed.class, ON_DECLINED);

    static Step<Reserving> reserve(Booked booked) {
        return Step.to(new Reserving(booked.parcel(), booked.cents()))
                .send(RESERVE.message(new Parcel(booked.parcel())))
                .timeout(ofMinutes(1));
    }

    static Step<Paying> charge(Reserving reserving) {
        return Step.to(new Paying(reserving.parcel()))
                .send(PAY.message(new Charge(reserving.parcel(), reserving.cents())))
                .timeout(ofMinutes(15));
    }

    static Step<Booking> release(String parcel, String why) {
        return end(new Failed(why), RELEASE, parcel);
    }

    static Step<Booking> end(Booking state, Command<Parcel> last, String parcel) {
        return Step.end(state).send(last.message(new Parcel(parcel)));
    }

    public static final Contract CONTRACT = Contract.of(Bookings.class);

    private Bookings() {}

    private static Queue queue(String name) {
        return Queue.quorum(name).retry(Retry.ttlBackoff()).deadLetterQueue();
    }
}
