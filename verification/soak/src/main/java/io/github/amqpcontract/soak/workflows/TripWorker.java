package io.github.amqpcontract.soak.workflows;

import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.child.WorkerHost;
import io.github.amqpcontract.soak.workflows.TripContract.Answer;
import io.github.amqpcontract.soak.workflows.TripContract.Payer;
import io.github.amqpcontract.soak.workflows.TripContract.Task;
import io.github.amqpcontract.soak.workflows.TripContract.Voted;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;

/** A process that takes the trips' steps, and does their tasks. Each task leaves a row, which no constraint keeps unique. */
final class TripWorker {
    private static final int CONCURRENCY = 4;
    private static final int PREFETCH = 20;

    private TripWorker() {}

    /** Argument: the file with the database's URL. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var runtime = new ChildRuntime();
        ProgressMeter meter = runtime.sharedMeter("steps", PREFETCH);
        DataSource database = ConnectionPools.open(Files.readString(Path.of(arguments[0])), 2 * CONCURRENCY);
        Outbox outbox = Outbox.of(database);
        Handler<Task> tasks = Inbox.of(database)
                .once(
                        delivery -> runtime.has(PlantedBug.FORGET_IDS)
                                ? UUID.randomUUID().toString()
                                : delivery.messageId().orElse(null),
                        (delivery, connection) -> {
                            perform(delivery.payload(), connection, outbox);
                            return Result.ok();
                        });
        Worker.Builder builder = WorkflowRunner.of(TripContract.TRIP, database)
                .afterCommit(() -> meter.succeeded(System.currentTimeMillis()))
                .build()
                .getOrThrow()
                .addTo(Worker.builder(TripContract.CONTRACT))
                .handle(TripContract.TASK, tasks)
                .defaultOptions(options -> options.prefetch(PREFETCH).concurrency(CONCURRENCY))
                .uris(runtime.uris())
                .heartbeat(TripContract.HEARTBEAT);
        WorkerHost.run(runtime, builder, other -> {});
    }

    private static void perform(Task task, Connection connection, Outbox outbox) throws SQLException {
        try (PreparedStatement effect = connection.prepareStatement("INSERT INTO effect VALUES (?, ?)")) {
            effect.setLong(1, task.trip());
            effect.setString(2, task.what());
            effect.executeUpdate();
        }
        outbox.addAll(connection, replies(task)).getOrThrow();
    }

    private static List<Outgoing<?>> replies(Task task) {
        Payer payer = Payer.of(task.trip());
        if (task.what().startsWith("vote ")) {
            int weight = Integer.parseInt(task.what().substring("vote ".length()));
            return List.of(TripContract.VOTED.message(new Voted(task.trip(), weight)));
        }
        if (!task.what().equals("pay") || payer == Payer.SILENT) {
            return List.of();
        }
        Outgoing<Answer> answer = TripContract.ANSWER.message(new Answer(task.trip(), payer != Payer.DECLINES));
        // The answer's own way takes up the rest of the time, give or take.
        return List.of(payer == Payer.AT_THE_TIMEOUT ? answer.delay(TripContract.TIMEOUT.minusMillis(200)) : answer);
    }
}
