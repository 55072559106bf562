package io.github.amqpcontract.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.WorkflowRunner;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WorkflowMetricsTest extends MeteredTest {
    public record Asked(String id) {}

    sealed interface Question {}

    record Open() implements Question {}

    record Lapsed() implements Question {}

    private static final Command<Asked> ASK = Command.of(
            Queue.classic("questions").retry(Retry.immediateRequeue()).deadLetterQueue(), Asked.class);
    private static final Workflow<Question> QUESTION = Workflow.of("question", Question.class)
            .key(ASK, Asked::id)
            .start(ASK, asked -> Step.to(new Open()).timeout(Duration.ofHours(1)))
            .onTimeout(Open.class, open -> Step.end(new Lapsed()));

    @Test
    void showsWhatWaitsInEachStateForHowLongAndCountsLateMessages() throws SQLException {
        try (var database = new WatchedDatabase();
                WorkflowRunner<Question> runner =
                        WorkflowRunner.of(QUESTION, database).start().getOrThrow();
                WorkflowMetrics metrics = WorkflowMetrics.of(runner, Duration.ofMillis(10))) {
            metrics.bindTo(registry);
            broker.start(runner.addTo(Worker.builder(Contract.of(ASK))));
            broker.publish(ASK, new Asked("first"));
            broker.advance(Duration.ofMinutes(30));
            broker.publish(ASK, new Asked("second"));
            broker.advance(Duration.ofMinutes(30));
            broker.publish(ASK, new Asked("first"));
            database.execute(
                    "INSERT INTO amqp_workflow (workflow, instance_key, state) VALUES ('question', 'old', 'Gone')");

            awaitValue(1, "amqp_contract_workflow_waiting", "workflow=question", "state=(unknown)");
            awaitValue(1, "amqp_contract_workflow_waiting", "state=Open");
            awaitValue(0, "amqp_contract_workflow_waiting", "state=Lapsed");
            awaitValue(2, "amqp_contract_workflow_events_total", "event=started");
            awaitValue(1, "amqp_contract_workflow_events_total", "event=timed_out");
            awaitValue(1, "amqp_contract_workflow_events_total", "event=late");
            assertThat(registry.get("amqp.contract.workflow.oldest.age")
                            .tag("state", "Open")
                            .timeGauge()
                            .value(TimeUnit.MINUTES))
                    .isBetween(30.0, 32.0);
        }
    }
}
