package io.github.amqpcontract.soak.jobs;

import static io.github.amqpcontract.soak.jobs.JobContract.CALLED;
import static io.github.amqpcontract.soak.jobs.JobContract.LARGE;
import static io.github.amqpcontract.soak.jobs.JobContract.ORDERED;
import static io.github.amqpcontract.soak.jobs.JobContract.STREAMED;
import static io.github.amqpcontract.soak.jobs.JobContract.WITH_BACKOFF;
import static io.github.amqpcontract.soak.jobs.JobContract.WITH_REQUEUE;

import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.child.WorkerHost;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.OptionalLong;

/** A process that consumes all of the contract's queues. Each such process reads the whole stream for itself. */
final class JobWorker {
    static final int PREFETCH = 100;
    private static final int CONCURRENCY = 4;

    /** With slow handlers, most of the prefetch is then still waiting after 21 handovers. */
    private static final int ORDERED_CONCURRENCY = 2;

    /** Twice what slow handlers need for a whole prefetch. A drain waits it out while messages are postponed. */
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);

    private JobWorker() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        var runtime = new ChildRuntime();
        try (var handlers = new JobHandlers(runtime);
                var offset = new RandomAccessFile(
                        runtime.folder().resolve(runtime.name() + ".offset").toFile(), "rw")) {
            Worker.Builder builder = Worker.builder(JobContract.CONTRACT)
                    .uris(runtime.uris())
                    .heartbeat(JobContract.HEARTBEAT)
                    .drainTimeout(DRAIN_TIMEOUT)
                    .defaultOptions(options -> options.prefetch(PREFETCH))
                    .handle(WITH_BACKOFF, handlers.unordered(), options -> options.concurrency(CONCURRENCY))
                    .handle(WITH_REQUEUE, handlers.unordered(), options -> options.concurrency(CONCURRENCY))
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
                            options -> options.batch(20, Duration.ofMillis(100)).concurrency(2))
                    .handle(
                            JobContract.GUARDED,
                            handlers.guarded(),
                            options -> options.rateLimit(100, Duration.ofMillis(100))
                                    .pauseOnFailures(3, Duration.ofMillis(200)))
                    .handle(
                            JobContract.PARTITIONED,
                            handlers.partitioned(),
                            options -> options.concurrency(CONCURRENCY).prefetch(PREFETCH / 4))
                    .handle(JobContract.BROADCAST, handlers.unordered())
                    .serve(CALLED, handlers::answer);
            WorkerHost.run(runtime, builder, handlers::obey);
        }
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
