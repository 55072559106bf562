package parcels;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Worker;
import jakarta.validation.Validation;
import java.time.Duration;

/** Runs the scenario with no framework, on the broker that the argument names. */
public final class PlainService {
    private PlainService() {}

    public static void main(String[] arguments) throws InterruptedException {
        String uri = arguments[0];
        ParcelScenario scenario = new ParcelScenario();
        try (Worker worker = Worker.builder(Parcels.CONTRACT)
                        .uri(uri)
                        .connectTimeout(Duration.ofMinutes(2))
                        .handlers(scenario)
                        .serve(Parcels.POSTAGE, request -> ParcelScenario.postage(request.payload()))
                        .start()
                        .getOrThrow();
                Client client =
                        Client.builder(Parcels.CONTRACT).uri(uri).connect().getOrThrow()) {
            scenario.run(client, worker);
        }
        // The library brings a validator. JPA and others that find it there start it in this way.
        Validation.buildDefaultValidatorFactory().close();
    }
}
