package io.github.amqpcontract.soak.jobs;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.soak.child.ChildCommand;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.jobs.JobContract.Declined;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import io.github.amqpcontract.soak.jobs.JobContract.Receipt;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Request;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A worker's handlers. They do what each job asks for, and journal it. Thread-safe. */
final class JobHandlers implements AutoCloseable {
    private static final int SLOW_MILLIS = 100;
    private static final int CRAWL_MILLIS = 300;

    /** A planted bug strikes one job in so many. */
    private static final int BUG_CYCLE = 7;

    private final ChildRuntime runtime;
    private final ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
    private volatile ChildCommand pace = ChildCommand.WORK_NORMALLY;
    private volatile boolean timeIsScaled;

    JobHandlers(ChildRuntime runtime) {
        this.runtime = runtime;
    }

    /** The right answer to a call. */
    static Result<Receipt, Declined> replyTo(int number) {
        return number % 11 == 0 ? Result.err(new Declined(number)) : Result.ok(new Receipt(number));
    }

    /** A reader makes this file when it has reached the stream's last job. */
    static Path endOfStreamMarker(Path folder, String reader) {
        return folder.resolve(reader + ".end-of-stream");
    }

    void obey(ChildCommand command) {
        switch (command) {
            case SCALE_TIME -> timeIsScaled = true;
            case USE_REAL_TIME -> timeIsScaled = false;
            default -> pace = command;
        }
    }

    boolean timeIsScaled() {
        return timeIsScaled;
    }

    Handler<Job> unordered(String name) {
        ProgressMeter meter = ownMeter(name);
        return delivery -> {
            meter.succeeded(delivery.payload().sentMillis());
            return handle(delivery, JobContract.NONE);
        };
    }

    Handler<Job> ordered() {
        Handler<Job> handler = troubled("ordered");
        return delivery -> {
            if (pace == ChildCommand.POSTPONE_WORK) {
                return Handler.postpone("the database is down", new IOException("refused on purpose"));
            }
            if (pace == ChildCommand.WORK_SLOWLY) {
                Thread.sleep(SLOW_MILLIS);
            }
            return handler.handle(delivery);
        };
    }

    /** For a queue of {@link JobContract#TROUBLED}. */
    Handler<Job> troubled(String name) {
        Handler<Job> handler = sharedAs(name);
        return delivery -> {
            Result<Void, HandlerError> met = meetTrouble(delivery.payload());
            return met.isOk() ? handler.handle(delivery) : met;
        };
    }

    private Result<Void, HandlerError> meetTrouble(Job job) throws InterruptedException, ConnectException {
        ChildCommand now = pace;
        if (now == ChildCommand.CRAWL) {
            Thread.sleep(CRAWL_MILLIS);
        }
        if (now != ChildCommand.BREAK_DOWN) {
            return Result.ok();
        }
        if (job.number() % 2 == 0) {
            throw new ConnectException("the service downstream is down");
        }
        return Handler.retry("the service downstream is down");
    }

    /** It fails for as long as an outage lasts, which opens its queue's breaker. */
    Handler<Job> guarded() {
        Handler<Job> handler = sharedAs("guarded");
        return delivery -> pace == ChildCommand.FAIL_WORK
                ? Handler.retry("the service downstream is down")
                : handler.handle(delivery);
    }

    /** One that no other process shares, and that stays the same when the worker restarts in this JVM. */
    private ProgressMeter ownMeter(String name) {
        return runtime.sharedMeter(runtime.name() + "." + name, 0);
    }

    private Handler<Job> sharedAs(String name) {
        ProgressMeter meter = runtime.sharedMeter(name, 0);
        return delivery -> {
            meter.succeeded(delivery.payload().sentMillis());
            return handle(delivery, JobContract.NONE);
        };
    }

    Handler<Job> delayed() {
        return delivery -> {
            Job job = delivery.payload();
            if (System.currentTimeMillis()
                    < job.sentMillis() + JobContract.delayOf(job).toMillis()) {
                runtime.journal().write("early " + job.number());
            }
            return handle(delivery, JobContract.NONE);
        };
    }

    /** All or nothing, as a transaction would be. */
    BatchHandler<Job> batched() {
        ProgressMeter meter = runtime.sharedMeter("batched", 0);
        return batch -> {
            Result<Void, HandlerError> met = meetTrouble(batch.get(0).payload());
            if (!met.isOk()) {
                return met;
            }
            for (Delivery<Job> delivery : batch) {
                Result<Void, HandlerError> begun = begin(delivery);
                if (!begun.isOk()) {
                    return begun;
                }
            }
            for (Delivery<Job> delivery : batch) {
                meter.succeeded(delivery.payload().sentMillis());
                work(delivery.payload().number(), JobContract.NONE);
            }
            return Result.ok();
        };
    }

    /** Slower than the network, so that bodies pile up in the worker. */
    Handler<Job> large() {
        return delivery -> {
            Thread.sleep(SLOW_MILLIS);
            return handle(delivery, JobContract.NONE);
        };
    }

    Handler<Job> streamed() {
        ProgressMeter meter = ownMeter("stream");
        return delivery -> {
            Job job = delivery.payload();
            if (job.behaviour() == JobBehaviour.END_STREAM) {
                Files.writeString(endOfStreamMarker(runtime.folder(), runtime.name()), "");
                return Result.ok();
            }
            meter.succeeded(job.sentMillis());
            return strikes(PlantedBug.SKIP_IN_STREAM, job) ? Result.ok() : handle(delivery, runtime.name());
        };
    }

    Result<Receipt, Declined> answer(Request<Job, Receipt, Declined> request) throws InterruptedException {
        Job job = request.payload();
        return handle(request, JobContract.NONE).isOk()
                ? replyTo(job.number() + (strikes(PlantedBug.SWAP_REPLIES, job) ? 1 : 0))
                : request.retry("the call fails the first time");
    }

    @Override
    public void close() {
        later.shutdown();
    }

    private Result<Void, HandlerError> begin(Delivery<Job> delivery) throws InterruptedException {
        Job job = delivery.payload();
        boolean isFirstAttempt = delivery.attempt() == 1;
        runtime.journal().write("began " + job.number());
        switch (job.behaviour()) {
            case THROW -> throw new IllegalStateException("the handler has a bug");
            case HALT -> Runtime.getRuntime().halt(ChildRuntime.HALTED);
            case REJECT -> {
                return Handler.reject("the job is refused");
            }
            case FAIL_ALWAYS -> {
                return Handler.retry("the job fails every time");
            }
            case FAIL_ONCE -> {
                if (isFirstAttempt) {
                    return Handler.retry("the job fails the first time");
                }
            }
            case SUCCEED_SLOWLY -> Thread.sleep(SLOW_MILLIS);
            default -> {}
        }
        return Result.ok();
    }

    private Result<Void, HandlerError> handle(Delivery<Job> delivery, String reader) throws InterruptedException {
        Job job = delivery.payload();
        Result<Void, HandlerError> begun = begin(delivery);
        if (!begun.isOk()) {
            return begun;
        }
        if (delivery.source().equals(JobContract.WITH_REQUEUE) && strikes(PlantedBug.REJECT_HEALTHY, job)) {
            return Handler.reject("the worker has a bug");
        }
        work(job.number(), reader);
        return delivery.attempt() == 1
                        && delivery.source().equals(JobContract.WITH_BACKOFF)
                        && strikes(PlantedBug.RETRY_FINISHED, job)
                ? Handler.retry("the worker has a bug")
                : Result.ok();
    }

    private void work(int number, String reader) {
        Runnable work = () -> runtime.journal().write("handled " + number + " " + reader + " " + System.nanoTime());
        if (runtime.has(PlantedBug.ACK_BEFORE_HANDLER)) {
            var unused = later.schedule(work, 2, SECONDS);
        } else {
            work.run();
        }
    }

    private boolean strikes(PlantedBug bug, Job job) {
        return job.number() % BUG_CYCLE == 0 && runtime.has(bug);
    }
}
