package io.github.amqpcontract.soak.workflows;

import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.workflows.TripContract.Booked;
import io.github.amqpcontract.soak.workflows.TripContract.Voted;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A process that books trips at a steady rate. It sends each message until it is confirmed, so some arrive twice. */
final class TripBooker {
    /** Holds the number of trips once the process has stopped. */
    static final String COUNT_FILE = "trips.count";

    private TripBooker() {}

    /** Argument: trips a second. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var runtime = new ChildRuntime();
        ProgressMeter meter = runtime.meter();
        long interval = Duration.ofSeconds(1).toNanos() / Integer.parseInt(arguments[0]);
        long trips = 0;
        try (Client client = TripRunnerProcess.connect(runtime)) {
            while (!runtime.isStopping()) {
                long began = System.currentTimeMillis();
                long next = System.nanoTime() + interval;
                List<Outgoing<?>> messages = List.of(
                        TripContract.VOTED.message(new Voted(trips, 1)),
                        TripContract.BOOKED.message(new Booked(trips)));
                for (Outgoing<?> message : messages) {
                    var unused = runtime.persistently(() -> client.publish(message));
                }
                trips++;
                meter.succeeded(began);
                LockSupport.parkNanos(next - System.nanoTime());
            }
        }
        Files.writeString(runtime.folder().resolve(COUNT_FILE), Long.toString(trips));
    }
}
