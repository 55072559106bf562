package io.github.amqpcontract.it;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each worker here has a 256 MiB heap, and exits if it ever runs out. */
@AmqpTest
class MemoryBoundTest {
    private static final JobQueue LINE = JobQueue.quorum();
    private static final int MIB = 1 << 20;

    @ParameterizedTest
    @CsvSource({
        "16, 15.0, false, false, true",
        "16, 15.9, true, false, true",
        "130, 2.0, false, true, true",
        "50, 5.0, false, true, false",
    })
    void aBacklogLargerThanTheHeapIsWorkedThrough(
            int count, double mebibytes, boolean compressed, boolean ordered, boolean disk, TestBroker broker)
            throws Exception {
        String text = "x".repeat((int) (mebibytes * MIB));
        try (Client client = LINE.client()
                .uri(broker.directUri())
                .publishTimeout(ofMinutes(2))
                .connect()
                .getOrThrow()) {
            for (int number = 0; number < count; number++) {
                Outgoing<Job> message = LINE.jobs().message(new Job(number, text));
                client.publish(compressed ? message.compression(Compression.GZIP) : message)
                        .getOrThrow();
            }
        }
        List<String> options = new ArrayList<>(List.of("-Xmx256m", "-XX:-UseSerialGC", "-XX:+UseG1GC"));
        if (!disk) {
            options.add("-Djava.io.tmpdir=/no/such/folder");
        }

        String output = SmallHeapJvm.finish(
                SmallHeapJvm.start(options, SmallHeapWorker.class, broker.directUri(), "" + count, "" + ordered), 0);

        assertThat(output).contains(count + " handled" + (ordered ? " in order" : ""));
        assertThat(broker.depth("q") + broker.depth("q.dlq")).isZero();
    }

    static final class SmallHeapWorker {
        private SmallHeapWorker() {}

        public static void main(String[] arguments) throws InterruptedException {
            int count = Integer.parseInt(arguments[1]);
            boolean ordered = Boolean.parseBoolean(arguments[2]);
            List<Integer> handled = new CopyOnWriteArrayList<>();
            CountDownLatch left = new CountDownLatch(count);
            Worker worker = LINE.worker(
                            delivery -> {
                                // The first is slow, so that the backlog piles up in the worker.
                                Thread.sleep(delivery.payload().number() == 0 ? 2_000 : 0);
                                handled.add(delivery.payload().number());
                                left.countDown();
                                return Result.ok();
                            },
                            options -> (ordered ? options.orderedBy(job -> "one key") : options).prefetch(250))
                    .uri(arguments[0])
                    .start()
                    .getOrThrow();
            left.await();
            worker.close();
            System.out.println(handled.size() + " handled"
                    + (handled.equals(IntegrationAssertions.numbers(count)) ? " in order" : ""));
        }
    }
}
