package parcels;

import java.io.IOException;
import java.util.List;
import parcels.LombokShipments.Card;
import parcels.LombokShipments.Cash;
import parcels.LombokShipments.NextWithBuilder;
import parcels.LombokShipments.WithBuilder;
import parcels.LombokShipments.WithData;
import parcels.LombokShipments.WithJacksonized;
import parcels.LombokShipments.WithValue;

/** Checks the Lombok types, and then runs the usual scenario, on the broker that the argument names. */
public final class LombokService {
    private LombokService() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String uri = arguments[0];
        Card card = new Card("1234");
        Cash cash = new Cash();

        new ShipmentChecks<>(WithValue.class)
                .run(
                        uri,
                        new WithValue("S-1", "acme", "eu", 999, true, "fragile", 1, List.of("glass"), card),
                        new WithValue("S-1", "acme", "eu", 999, false, null, null, List.of(), cash));
        new ShipmentChecks<>(WithBuilder.class)
                .run(
                        uri,
                        new WithBuilder("S-1", "acme", "eu", 999, true, "fragile", 1, List.of("glass"), card),
                        new WithBuilder("S-1", "acme", "eu", 999, false, null, 5, List.of(), cash));
        new ShipmentChecks<>(WithJacksonized.class)
                .run(
                        uri,
                        new WithJacksonized("S-1", "acme", "eu", 999, true, "fragile", 1, List.of("glass"), card),
                        new WithJacksonized("S-1", "acme", "eu", 999, false, null, 5, List.of(), cash));
        new ShipmentChecks<>(WithData.class)
                .run(
                        uri,
                        new WithData("S-1", "acme", "eu", 999, true, "fragile", 1, List.of("glass"), card),
                        new WithData("S-1", "acme", "eu", 999, false, null, null, List.of(), cash));
        new ShipmentChecks<>(WithBuilder.class).checkDiffTo(NextWithBuilder.class);

        PlainService.main(arguments);
    }
}
