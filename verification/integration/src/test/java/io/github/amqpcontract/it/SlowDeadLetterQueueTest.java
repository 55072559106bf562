package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.dlq.DeadLetterQueue;
import io.github.amqpcontract.dlq.Report;
import io.github.amqpcontract.dlq.Selection;
import io.github.amqpcontract.testkit.node.Cluster;
import io.github.amqpcontract.testkit.node.Node;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The broker answers for a slow quorum queue that it has no messages. */
class SlowDeadLetterQueueTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void aSlowQueueIsNotReportedAsEmpty() {
        try (Cluster cluster = Cluster.start(1, List.of())) {
            Node node = cluster.nodes().get(0);
            String uri = "amqp://127.0.0.1:" + node.port();
            try (Client client = line.client().uri(uri).connect().getOrThrow()) {
                client.publish(line.jobs(), JobQueue.job(0)).getOrThrow();
            }
            var letters = DeadLetterQueue.of(Connections.builder().uri(uri).build(), "q");

            node.eval("sys:suspend('%2F_q')");
            Result<Report, ContractError> stalled = letters.list(Selection.all());
            assertThat(stalled.isDefect()).as("%s", stalled).isTrue();
            assertThat(stalled.toTry().getCause()).hasMessageContaining("\"q\" did not say how many letters it holds");

            var late = CompletableFuture.supplyAsync(() -> letters.list(Selection.all()));
            staysTrue(() -> !late.isDone());
            node.eval("sys:resume('%2F_q')");
            assertThat(late.join().getOrThrow().total()).isEqualTo(1);
        }
    }
}
