package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.node.Cluster;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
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
        try (Cluster cluster = Cluster.start(1, List.of())) {
            Node node = cluster.nodes().get(0);
            String uri = "amqp://127.0.0.1:" + node.port();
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
                until(() -> sumOverChannels(node, "consumer_count") == 0);

                node.eval("sys:suspend('%2F_q')");
                for (int finished : numbers(JOBS)) {
                    mayFinish.release();
                    until(() -> sumOverChannels(node, "messages_unacknowledged") < JOBS - finished);
                }
                staysTrue(() -> !closed.isDone());
                node.eval("sys:resume('%2F_q')");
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

    private static int sumOverChannels(Node node, String item) {
        return Integer.parseInt(node.eval("lists:sum([N || [{_, N}] <- rabbit_channel:info_all([" + item + "])])"));
    }
}
