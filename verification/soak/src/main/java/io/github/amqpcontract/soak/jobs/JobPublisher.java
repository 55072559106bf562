package io.github.amqpcontract.soak.jobs;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.soak.environment.ChildRuntime;
import io.github.amqpcontract.soak.environment.JournalWriter;
import io.github.amqpcontract.soak.environment.PlantedBug;
import io.github.amqpcontract.soak.environment.ProgressMeter;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A process that publishes numbered jobs at a steady rate, and journals each call and its outcome. */
final class JobPublisher {
    private static final String PADDING = "x".repeat(150);
    private static final long LONGEST_CATCH_UP_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long PAUSE_NANOS = Duration.ofMillis(10).toNanos();

    /** Few enough for a busy broker to confirm in time. A rate that it cannot take then slows us, and times nothing out. */
    private static final int MAX_UNCONFIRMED = 1_000;

    private final Client client;
    private final JournalWriter journal;
    private final List<ProgressMeter> lanes;
    private final PlantedBug plant;
    private final AtomicInteger unanswered = new AtomicInteger();

    private JobPublisher(ChildRuntime runtime, PlantedBug plant) throws InterruptedException {
        this.plant = plant;
        journal = runtime.journal();
        lanes = JobContract.COMMANDS.stream().map(command -> runtime.lane(0)).toList();
        client = runtime.persistently(() -> Client.builder(JobContract.CONTRACT)
                .uris(runtime.uris())
                .heartbeat(JobContract.HEARTBEAT)
                .publishTimeout(JobContract.PUBLISH_TIMEOUT)
                .maxUnconfirmed(MAX_UNCONFIRMED)
                .connect());
    }

    /** Arguments: the first job's number, the step to the next, jobs a second, the {@link PlantedBug}. */
    public static void main(String[] arguments) throws InterruptedException {
        int first = Integer.parseInt(arguments[0]);
        int step = Integer.parseInt(arguments[1]);
        long interval = Duration.ofSeconds(1).toNanos() / Integer.parseInt(arguments[2]);
        var runtime = new ChildRuntime();
        var publisher = new JobPublisher(runtime, PlantedBug.valueOf(arguments[3]));

        long due = System.nanoTime();
        for (int count = 0; !runtime.isStopping(); count++) {
            due = Math.max(due + interval, System.nanoTime() - LONGEST_CATCH_UP_NANOS);
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            publisher.publish(first + count * step, count % JobContract.COMMANDS.size());
        }
        publisher.finish();
    }

    private void publish(int number, int lane) {
        Command<Job> command = JobContract.COMMANDS.get(lane);
        var job = command.message(new Job(Integer.toString(number), number, PADDING));
        journal.write("sent " + number);
        unanswered.incrementAndGet();
        long beganMillis = System.currentTimeMillis();
        long began = System.nanoTime();

        CompletableFuture<String> outcome = client.publishAsync(job).thenApply(result -> {
            if (result.isOk()) {
                lanes.get(lane).succeeded(beganMillis);
            }
            return outcome(result);
        });
        if (plant == PlantedBug.OK_BEFORE_CONFIRM) {
            outcome = CompletableFuture.completedFuture("ok");
        }
        var unused = outcome.thenAccept(event -> {
            journal.write(event + " " + number + " " + (System.nanoTime() - began) / 1_000_000);
            unanswered.decrementAndGet();
        });
    }

    private static String outcome(Result<?, ?> result) {
        return result.match(
                confirmed -> "ok",
                invalid -> "unsent",
                cause -> cause instanceof PublishFailure failure && !failure.maybeDelivered() ? "unsent" : "ambiguous");
    }

    /** Closing would settle a call that hangs, and so hide it: the calls get twice their time first. */
    private void finish() throws InterruptedException {
        long deadline = System.nanoTime() + 2 * JobContract.PUBLISH_TIMEOUT.toNanos();
        while (unanswered.get() > 0 && System.nanoTime() < deadline) {
            Thread.sleep(10);
        }
        client.close();
    }
}
