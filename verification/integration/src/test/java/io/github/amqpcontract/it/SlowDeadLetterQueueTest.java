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
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The broker answers for a slow quorum queue that it has no messages. */
class SlowDeadLetterQueueTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void aSlowOrLeaderlessQueueIsNotReportedAsEmpty() {
        try (var broker = new SlowQueueBroker()) {
            String uri = broker.uri();
            try (Client client = line.client().uri(uri).connect().getOrThrow()) {
                client.publish(line.jobs(), JobQueue.job(0)).getOrThrow();
            }
            var letters = DeadLetterQueue.of(Connections.builder().uri(uri).build(), "q");

            broker.suspend("q");
            Result<Report, ContractError> stalled = letters.list(Selection.all());
            assertThat(stalled.isDefect()).as("%s", stalled).isTrue();
            assertThat(stalled.toTry().getCause()).hasMessageContaining("\"q\" did not say how many letters it holds");

            var late = CompletableFuture.supplyAsync(() -> letters.list(Selection.all()));
            staysTrue(() -> !late.isDone());
            broker.resume("q");
            assertThat(late.join().getOrThrow().total()).isEqualTo(1);

            // With no leader, the broker gives the same answer at once.
            broker.eval("ra:stop_server(quorum_queues, {'%2F_q', node()})");
            Result<Report, ContractError> leaderless = letters.list(Selection.all());
            assertThat(leaderless.isDefect()).as("%s", leaderless).isTrue();
        }
    }
}
