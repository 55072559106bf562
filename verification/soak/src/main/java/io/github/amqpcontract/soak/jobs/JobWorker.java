package io.github.amqpcontract.soak.jobs;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.soak.environment.ChildRuntime;
import io.github.amqpcontract.soak.environment.JournalWriter;
import io.github.amqpcontract.soak.environment.PlantedBug;
import io.github.amqpcontract.soak.environment.ProgressMeter;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A process that handles jobs, fails some in each of the ways there are, and journals the ones that it does. */
final class JobWorker {
    private static final int PREFETCH = 100;
    private static final int CONCURRENCY = 4;

    /** A prime, so that every publisher and queue gets each kind of failure. */
    private static final int CYCLE = 499;

    private JobWorker() {}

    /** Argument: the {@link PlantedBug}. */
    public static void main(String[] arguments) throws InterruptedException {
        var runtime = new ChildRuntime();
        ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
        Executor work = PlantedBug.valueOf(arguments[0]) == PlantedBug.ACK_BEFORE_HANDLER
                ? job -> {
                    var unused = later.schedule(job, 2, SECONDS);
                }
                : Runnable::run;

        Worker.Builder builder =
                Worker.builder(JobContract.CONTRACT).uris(runtime.uris()).heartbeat(JobContract.HEARTBEAT);
        for (Command<Job> command : JobContract.COMMANDS) {
            ProgressMeter lane = runtime.lane(PREFETCH);
            builder.handle(
                    command,
                    delivery -> handle(delivery, lane, runtime.journal(), work),
                    options -> options.prefetch(PREFETCH).concurrency(CONCURRENCY));
        }
        Worker worker = runtime.persistently(builder::start);
        runtime.awaitStop();
        worker.close();
        later.shutdown();
    }

    private static Result<Void, HandlerError> handle(
            Delivery<Job> delivery, ProgressMeter lane, JournalWriter journal, Executor work)
            throws InterruptedException {
        int number = delivery.payload().number();
        switch (number % CYCLE) {
            case 0 -> throw new IllegalStateException("the handler has a bug");
            case 100 -> {
                return Handler.reject("the job is refused");
            }
            case 200 -> {
                return Handler.retry("the job fails every time");
            }
            case 50, 150, 250, 350, 450 -> {
                if (delivery.attempt() == 1) {
                    return Handler.retry("the job fails the first time");
                }
            }
            // A slow job lets later ones overtake it, which is where an ack for many could cover too much.
            case 300, 400 -> Thread.sleep(100);
            default -> {}
        }
        work.execute(() -> journal.write("handled " + number));
        lane.succeeded(System.currentTimeMillis());
        return Result.ok();
    }
}
