package io.github.amqpcontract.examples;

import static io.github.amqpcontract.examples.Bookings.BOOKED;
import static io.github.amqpcontract.examples.Bookings.BOOKING;
import static io.github.amqpcontract.examples.Bookings.CONTRACT;
import static io.github.amqpcontract.examples.Bookings.ON_PAID;
import static io.github.amqpcontract.examples.Bookings.RELEASE;
import static io.github.amqpcontract.examples.Bookings.RESERVED;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.examples.Bookings.Booked;
import io.github.amqpcontract.examples.Bookings.Booking;
import io.github.amqpcontract.examples.Bookings.Done;
import io.github.amqpcontract.examples.Bookings.Failed;
import io.github.amqpcontract.examples.Bookings.Paid;
import io.github.amqpcontract.examples.Bookings.Parcel;
import io.github.amqpcontract.examples.Bookings.Paying;
import io.github.amqpcontract.examples.Bookings.Reserved;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.WorkflowInstance;
import io.github.amqpcontract.workflow.WorkflowRunner;
import java.util.List;
import org.junit.jupiter.api.Test;

@AmqpTest
class BookingsTest {
    @Test
    void aPaymentEndsTheBooking() {
        Step<Booking> step =
                BOOKING.step(new Paying("P-1"), ON_PAID, new Paid("P-1")).getOrThrow();

        assertThat(step.state()).isEqualTo(new Done());
    }

    @Test
    void aBookingThatIsNotPaidWithin15MinutesGivesItsPlaceBack(TestBroker broker) {
        try (var service = BookingService.start(BookingService.inMemory(), broker.client(CONTRACT), broker.uri())) {
            WorkflowRunner<Booking> bookings = service.bookings();
            broker.publish(BOOKED, new Booked("P-1", 490));
            broker.awaitQuiet();
            broker.publish(RESERVED, new Reserved("P-1"));

            broker.advance(ofMinutes(14));
            List<WorkflowInstance> stuck =
                    bookings.oldest(Paying.class, ofMinutes(10), 100).getOrThrow();
            assertThat(stuck).map(WorkflowInstance::key).containsExactly("P-1");

            broker.advance(ofMinutes(1));
            assertThat(bookings.find("P-1").getOrThrow()).contains(new Failed("not paid in time"));
            assertThat(broker.published(RELEASE)).containsExactly(new Parcel("P-1"));
        }
    }
}
