package io.github.amqpcontract.soak.transfers;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.PublishInterceptor;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.child.ProgressMeter;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;

/** A process that runs a dispatcher. */
final class DispatcherProcess {
    private DispatcherProcess() {}

    /** Argument: the file with the database's URL. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var runtime = new ChildRuntime();
        ProgressMeter meter = runtime.sharedMeter("outbox", 0);
        DataSource database = BankTables.open(arguments[0], 2);
        boolean hasty = runtime.has(PlantedBug.OK_BEFORE_CONFIRM);
        try (Client client = runtime.persistently(() -> Client.builder(TransferContract.CONTRACT)
                        .uris(runtime.uris())
                        .heartbeat(TransferContract.HEARTBEAT)
                        .publishTimeout(ofSeconds(4))
                        .interceptPublish(noting(meter, hasty))
                        .connect());
                OutboxDispatcher unused = runtime.persistently(() -> Outbox.of(database)
                        .dispatcher(client)
                        .lease(ofSeconds(2))
                        .backoff(ofMillis(100), ofSeconds(1))
                        .keepSent(ofSeconds(5))
                        .start())) {
            runtime.obeyUntilStopped(command -> {});
        }
    }

    /** A hasty one answers at once, with the confirm of an earlier message. */
    private static PublishInterceptor noting(ProgressMeter meter, boolean hasty) {
        var earlier = new AtomicReference<Result<Confirmed, ValidationError>>();
        return (message, next) -> {
            long began = System.currentTimeMillis();
            var answer = next.apply(message).thenApply(result -> {
                if (result.isOk()) {
                    meter.succeeded(began);
                    earlier.set(result);
                }
                return result;
            });
            return hasty && earlier.get() != null ? CompletableFuture.completedFuture(earlier.get()) : answer;
        };
    }
}
