package io.github.amqpcontract.soak.jobs;

import static io.github.amqpcontract.soak.jobs.JobContract.CALLED;
import static io.github.amqpcontract.soak.jobs.JobContract.LARGE;
import static io.github.amqpcontract.soak.jobs.JobContract.ORDERED;
import static io.github.amqpcontract.soak.jobs.JobContract.STREAMED;
import static io.github.amqpcontract.soak.jobs.JobContract.WITH_BACKOFF;
import static io.github.amqpcontract.soak.jobs.JobContract.WITH_REQUEUE;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.child.WorkerHost;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.OptionalLong;

/** A process that consumes all of the contract's queues. Each such process reads the whole stream for itself. */
final class JobWorker {
    static final int PREFETCH = 100;

    /** Stands for the broker's 30 minutes. */
    static final Duration SCALED_ACK_TIMEOUT = Duration.ofSeconds(1);

    private static final int CONCURRENCY = 4;

    /** With slow handlers, most of the prefetch is then still waiting after 21 handovers. */
    private static final int ORDERED_CONCURRENCY = 2;

    /** Twice what slow handlers need for a whole prefetch. */
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);

    private final ChildRuntime runtime;
    private final JobHandlers handlers;
    private final RandomAccessFile offset;

    private JobWorker(ChildRuntime runtime, JobHandlers handlers, RandomAccessFile offset) {
        this.runtime = runtime;
        this.handlers = handlers;
        this.offset = offset;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        var runtime = new ChildRuntime();
        try (var handlers = new JobHandlers(runtime);
                var offset = new RandomAccessFile(
                        runtime.folder().resolve(runtime.name() + ".offset").toFile(), "rw")) {
            var worker = new JobWorker(runtime, handlers, offset);
            WorkerHost.run(runtime, worker::builder, handlers::obey);
        }
    }

    private Worker.Builder builder() {
        Worker.Builder builder = onRealTime();
        if (handlers.timeIsScaled()) {
            for (Command<Job> troubled : JobContract.TROUBLED) {
                builder = builder.overrideOptions(troubled.queue().name(), JobWorker::onScaledTime);
            }
        }
        return builder;
    }

    /** The breaker opens at the first failure, so that every job that fails in an outage has a claim to its protection. */
    private static ConsumeOptions<Object> onScaledTime(ConsumeOptions<Object> options) {
        return options.concurrency(1).ackTimeout(SCALED_ACK_TIMEOUT).pauseOnFailures(1, Duration.ofMillis(100));
    }

    private Worker.Builder onRealTime() {
        return Worker.builder(JobContract.CONTRACT)
                .uris(runtime.uris())
                .heartbeat(JobContract.HEARTBEAT)
                .drainTimeout(DRAIN_TIMEOUT)
                .defaultOptions(options -> options.prefetch(PREFETCH))
                .handle(WITH_BACKOFF, handlers.unordered("backoff"), options -> options.concurrency(CONCURRENCY))
                .handle(WITH_REQUEUE, handlers.unordered("requeue"), options -> options.concurrency(CONCURRENCY))
                .handle(
                        ORDERED,
                        handlers.ordered(),
                        options -> runtime.has(PlantedBug.IGNORE_ORDER)
                                ? options
                                : options.orderedBy(Job::key).concurrency(ORDERED_CONCURRENCY))
                .handle(LARGE, handlers.large())
                .handle(
                        STREAMED,
                        handlers.streamed(),
                        options -> options.checkpoint(() -> load(offset), last -> save(offset, last)))
                .handle(JobContract.DELAYED, handlers.delayed())
                .handleBatch(
                        JobContract.BATCHED,
                        handlers.batched(),
                        options -> options.batch(handlers.timeIsScaled() ? 2 : 20, Duration.ofMillis(100))
                                .concurrency(2))
                .handle(
                        JobContract.GUARDED,
                        handlers.guarded(),
                        options -> options.rateLimit(100, Duration.ofMillis(100))
                                .pauseOnFailures(3, Duration.ofMillis(200)))
                .handle(
                        JobContract.PARTITIONED,
                        handlers.troubled("partitioned"),
                        options -> options.concurrency(CONCURRENCY).prefetch(PREFETCH / 4))
                .handle(JobContract.CLASSIC, handlers.troubled("classic"))
                .handle(JobContract.BROADCAST, handlers.unordered("broadcast"))
                .serve(CALLED, handlers::answer)
                .onSettled(settlement -> Killers.announceIfCaught(settlement, runtime.folder()));
    }

    private static synchronized OptionalLong load(RandomAccessFile file) throws IOException {
        file.seek(0);
        return file.length() == 0 ? OptionalLong.empty() : OptionalLong.of(file.readLong());
    }

    /** One write, which a kill cannot cut in two as it could the eight of {@code writeLong}. */
    private static synchronized void save(RandomAccessFile file, long offset) throws IOException {
        file.seek(0);
        file.write(ByteBuffer.allocate(Long.BYTES).putLong(offset).array());
    }
}
