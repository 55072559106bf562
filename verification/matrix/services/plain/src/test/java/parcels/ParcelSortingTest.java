package parcels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import parcels.Parcels.Parcel;
import parcels.Parcels.Treatment;

@AmqpTest
class ParcelSortingTest {
    @BeforeEach
    void startSorting(TestBroker broker) {
        broker.start(Worker.builder(Parcels.CONTRACT).partial().handle(Parcels.SORT, new ParcelScenario()::sort));
    }

    @Test
    void aDamagedParcelIsDeadLettered(TestBroker broker) {
        broker.publish(Parcels.POSTED, Parcels.parcel("P-1", Treatment.REJECT));

        assertEquals("damaged", broker.awaitDeadLetter(Parcels.SORT).reason());
    }

    @Test
    @ExclusiveBroker
    void aTapSeesWhatIsPublished(TestBroker broker) {
        var tap = broker.tap(Parcels.POSTED);
        Parcel parcel = Parcels.parcel("P-2", Treatment.ACCEPT);

        broker.client(Parcels.CONTRACT).publish(Parcels.POSTED, parcel).getOrThrow();

        assertEquals(parcel, tap.await());
    }
}
