package io.github.amqpcontract.soak.workflows;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;

/** A process that fires the timeouts and runs a dispatcher. */
final class TripRunnerProcess {
    private TripRunnerProcess() {}

    /** Argument: the file with the database's URL. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var runtime = new ChildRuntime();
        ProgressMeter meter = runtime.sharedMeter("timeouts", 0);
        DataSource database = ConnectionPools.open(Files.readString(Path.of(arguments[0])), 6);
        try (Client client = connect(runtime);
                OutboxDispatcher dispatcher = runtime.persistently(() -> Outbox.of(database)
                        .dispatcher(client)
                        .lease(ofSeconds(2))
                        .backoff(ofMillis(100), ofSeconds(1))
                        .start());
                WorkflowRunner<?> unused = runtime.persistently(() -> WorkflowRunner.of(TripContract.TRIP, database)
                        .afterCommit(() -> {
                            meter.succeeded(System.currentTimeMillis());
                            dispatcher.wake();
                        })
                        .start())) {
            runtime.obeyUntilStopped(command -> {});
        }
    }

    static Client connect(ChildRuntime runtime) throws InterruptedException {
        return runtime.persistently(() -> Client.builder(TripContract.CONTRACT)
                .uris(runtime.uris())
                .heartbeat(TripContract.HEARTBEAT)
                .publishTimeout(ofSeconds(4))
                .connect());
    }
}
