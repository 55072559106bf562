package io.github.amqpcontract.examples;

import static io.github.amqpcontract.examples.Bookings.CONTRACT;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.examples.Bookings.Booked;
import io.github.amqpcontract.examples.Bookings.Charge;
import io.github.amqpcontract.examples.Bookings.Declined;
import io.github.amqpcontract.examples.Bookings.Paid;
import io.github.amqpcontract.examples.Bookings.Parcel;
import io.github.amqpcontract.examples.Bookings.Paying;
import io.github.amqpcontract.examples.Bookings.Reserved;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.util.List;

/** One booking is paid, one is declined, and one is paid only after its timeout has given the place away. */
final class WorkflowDemo {
    private static final int DECLINED_FROM_CENTS = 10_000;
    private static final String SLOW_PAYER = "P-3";

    private final Client client;
    private final DemoTranscript transcript;

    private WorkflowDemo(Client client, DemoTranscript transcript) {
        this.client = client;
        this.transcript = transcript;
    }

    static void play(TestBroker broker, DemoTranscript transcript) {
        new WorkflowDemo(broker.client(CONTRACT), transcript).play(broker);
        transcript.check(
                "P-1: place reserved",
                "P-1: paid",
                "P-1: label printed",
                "P-1 is Done[]",
                "P-2: place reserved",
                "P-2: card declined",
                "P-2: place released",
                "P-2 is Failed[why=declined]",
                "P-3: place reserved",
                "P-3: the payment service does not answer",
                "P-3 is Paying[parcel=P-3]",
                "Waiting for a payment: P-3",
                "15 minutes pass",
                "P-3: place released",
                "P-3 is Failed[why=not paid in time]",
                "P-3: the payment comes after all",
                "P-3: refunded");
    }

    private void play(TestBroker broker) {
        broker.start(participants());
        try (var service = BookingService.start(BookingService.inMemory(), client, broker.uri())) {
            for (Booked booked :
                    List.of(new Booked("P-1", 490), new Booked("P-2", 12_000), new Booked(SLOW_PAYER, 490))) {
                client.publish(Bookings.BOOKED, booked).getOrThrow();
                broker.awaitQuiet();
                tellState(service, booked.parcel());
            }
            service.bookings()
                    .oldest(Paying.class, ZERO, 10)
                    .getOrThrow()
                    .forEach(waiting -> transcript.tell("Waiting for a payment: " + waiting.key()));

            transcript.tell("15 minutes pass");
            broker.advance(ofMinutes(15));
            tellState(service, SLOW_PAYER);

            transcript.tell(SLOW_PAYER + ": the payment comes after all");
            client.publish(Bookings.PAID, new Paid(SLOW_PAYER)).getOrThrow();
            broker.awaitQuiet();
        }
    }

    private Worker.Builder participants() {
        return Worker.builder(CONTRACT)
                .partial()
                .handle(Bookings.RESERVE, delivery -> {
                    String parcel = delivery.payload().parcel();
                    transcript.tell(parcel + ": place reserved");
                    return Handler.after(client.publish(Bookings.RESERVED, new Reserved(parcel)));
                })
                .handle(Bookings.PAY, delivery -> pay(delivery.payload()))
                .handle(Bookings.RELEASE, telling("place released"))
                .handle(Bookings.REFUND, telling("refunded"))
                .handle(Bookings.PRINT, telling("label printed"));
    }

    private Result<Void, HandlerError> pay(Charge charge) {
        String parcel = charge.parcel();
        if (parcel.equals(SLOW_PAYER)) {
            transcript.tell(parcel + ": the payment service does not answer");
            return Result.ok();
        }
        if (charge.cents() >= DECLINED_FROM_CENTS) {
            transcript.tell(parcel + ": card declined");
            return Handler.after(client.publish(Bookings.DECLINED, new Declined(parcel)));
        }
        transcript.tell(parcel + ": paid");
        return Handler.after(client.publish(Bookings.PAID, new Paid(parcel)));
    }

    private Handler<Parcel> telling(String what) {
        return delivery -> {
            transcript.tell(delivery.payload().parcel() + ": " + what);
            return Result.ok();
        };
    }

    private void tellState(BookingService service, String parcel) {
        transcript.tell(
                parcel + " is " + service.bookings().find(parcel).getOrThrow().orElseThrow());
    }
}
