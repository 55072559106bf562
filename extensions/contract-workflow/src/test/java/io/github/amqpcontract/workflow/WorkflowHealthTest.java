package io.github.amqpcontract.workflow;

import static io.github.amqpcontract.workflow.StoredWorkflowTest.book;
import static io.github.amqpcontract.workflow.StoredWorkflowTest.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A runner takes five seconds to judge its outbox, so all cases on all databases share one wait. */
class WorkflowHealthTest {
    @Test
    void aRunnerIsDegradedByAMessageThatNoDispatcherTakesAndNotByOneThatIsParked() throws Exception {
        List<AutoCloseable> opened = new ArrayList<>();
        List<WorkflowRunner<?>> parked = new ArrayList<>();
        List<WorkflowRunner<?>> untaken = new ArrayList<>();
        try {
            for (WorkflowDatabase engine : WorkflowDatabase.chosen()) {
                parked.add(startBehindARow(engine, "parked", opened));
                untaken.add(startBehindARow(engine, "pending", opened));
            }

            eventually(() -> assertThat(untaken)
                    .allSatisfy(runner ->
                            assertThat(runner.health().toString()).contains("DEGRADED", "dispatcher(client)")));

            assertThat(parked).map(runner -> runner.health().state()).containsOnly(Health.State.RUNNING);
        } finally {
            for (AutoCloseable each : opened) {
                each.close();
            }
        }
    }

    /** The outbox has two messages of one instance, and the first has this status. */
    private static WorkflowRunner<?> startBehindARow(WorkflowDatabase engine, String status, List<AutoCloseable> opened)
            throws SQLException {
        HikariDataSource database = engine.open();
        opened.add(0, database);
        JdbcSchema.migrate(database).getOrThrow();
        WorkflowRunner<?> runner =
                WorkflowRunner.of(ParcelDesk.shipping(), database).build().getOrThrow();
        opened.add(0, runner);
        book(runner, "P-1");
        Transaction.run(database, sql -> sql.update("UPDATE amqp_outbox SET status = '" + status + "'"));
        StoredWorkflowTest.deliver(runner, ParcelDesk.PAID, new ParcelDesk.Paid("P-1"));
        return runner.start().getOrThrow();
    }
}
