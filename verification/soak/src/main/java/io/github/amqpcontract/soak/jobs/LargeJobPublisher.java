package io.github.amqpcontract.soak.jobs;

import static io.github.amqpcontract.soak.jobs.JobContract.LARGE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.amqpcontract.Compression;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * A process that sends a large job every two seconds, and on command a burst that is larger than a worker's heap. Its
 * monitor guards the numbering, and lets one body at a time into its own heap.
 */
final class LargeJobPublisher {
    private static final int PLAIN_BYTES = 3 << 20;
    private static final int INFLATED_BYTES = 6 << 20;

    /** Three in four are plain, and come to 126 MiB. */
    private static final int BURST = 56;

    private final JournalledClient client;
    private final ProgressMeter sent;
    private final int first;
    private final int step;
    private int count;

    private LargeJobPublisher(JournalledClient client, ProgressMeter sent, int first, int step) {
        this.sent = sent;
        this.client = client;
        this.first = first;
        this.step = step;
    }

    /** Arguments: the first job's number, the step to the next. */
    public static void main(String[] arguments) throws InterruptedException {
        var runtime = new ChildRuntime();
        var client = new JournalledClient(runtime, 1);
        var publisher = new LargeJobPublisher(
                client, runtime.counter(), Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        var unused = timer.scheduleWithFixedDelay(() -> publisher.send(1), 0, 2, SECONDS);
        runtime.obeyUntilStopped(burst -> publisher.send(BURST));
        timer.shutdown();
        timer.awaitTermination(2 * JobContract.TIMEOUT.toSeconds(), SECONDS);
        client.close();
    }

    private synchronized void send(int jobs) {
        for (int i = 0; i < jobs; i++, count++) {
            int number = first + count * step;
            boolean compressed = count % 4 == 3;
            String padding = "x".repeat(compressed ? INFLATED_BYTES : PLAIN_BYTES);
            var message = LARGE.message(Job.of(number, JobBehaviour.of(number), JobContract.NONE, padding));
            if (client.publish(LARGE, compressed ? message.compression(Compression.GZIP) : message)
                    .join()) {
                sent.succeeded(message.payload().sentMillis());
            }
        }
    }
}
