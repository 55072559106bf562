package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Worker;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** A slow quorum queue is reported to have no consumers, which looks like proof that it has all of our acks. */
class DrainOnASlowQueueTest {
    /** The broker's channel buffers the acks beyond the 32nd. */
    private static final int JOBS = 40;

    private final JobQueue line = JobQueue.quorum();

    @Test
    void aDrainKeepsItsChannelUntilTheQueueHasTheLastAcks() {
        try (var broker = new SlowQueueBroker()) {
            String uri = broker.uri();
            var mayFinish = new Semaphore(0);
            var seen = new RecordingHandler(delivery -> {
                mayFinish.acquire();
                return Result.ok();
            });
            try (Client client = line.client().uri(uri).connect().getOrThrow()) {
                for (int number : numbers(JOBS)) {
                    client.publish(line.jobs(), JobQueue.job(number)).getOrThrow();
                }
                Worker draining = line.worker(
                                seen, options -> options.prefetch(JOBS).concurrency(JOBS))
                        .uri(uri)
                        .start()
                        .getOrThrow();
                seen.await(JOBS);
                CompletableFuture<Void> closed = CompletableFuture.runAsync(draining::close);
                until(() -> sumOverChannels(broker, "consumer_count") == 0);

                broker.suspend("q");
                for (int finished : numbers(JOBS)) {
                    mayFinish.release();
                    until(() -> sumOverChannels(broker, "messages_unacknowledged") < JOBS - finished);
                }
                staysTrue(() -> !closed.isDone());
                broker.resume("q");
                closed.join();

                client.publish(line.jobs(), JobQueue.job(JOBS)).getOrThrow();
                var next = new RecordingHandler();
                try (Worker ignored = line.worker(next, options -> options.concurrency(1))
                        .uri(uri)
                        .start()
                        .getOrThrow()) {
                    assertThat(next.await(1).numbers()).containsExactly(JOBS);
                }
            }
        }
    }

    private static int sumOverChannels(SlowQueueBroker broker, String item) {
        return Integer.parseInt(broker.eval("lists:sum([N || [{_, N}] <- rabbit_channel:info_all([" + item + "])])"));
    }
}
