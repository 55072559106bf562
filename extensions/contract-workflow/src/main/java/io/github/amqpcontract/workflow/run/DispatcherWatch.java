package io.github.amqpcontract.workflow.run;

import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.jdbc.sql.CandidateRow;
import io.github.amqpcontract.jdbc.sql.PendingRowQueries;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.workflow.Workflow;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that nobody sends what steps add to the outbox. A dispatcher may be in any process, so only the table shows that: a
 * row is free to be sent, and at the next look it still is. One thread looks, and any may ask for the health.
 */
final class DispatcherWatch {
    /** The time between two looks. */
    static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(DispatcherWatch.class);
    private static final String UNSENT =
            "no dispatcher has taken a message that has been in the outbox for over " + PATIENCE.toSeconds()
                    + " s. If none runs on this database, start Outbox.of(dataSource).dispatcher(client)";

    private final Workflow<?> workflow;
    private @Nullable CandidateRow watched;
    private volatile boolean unsent;

    DispatcherWatch(Workflow<?> workflow) {
        this.workflow = workflow;
    }

    /** True if the row that was free at the last look has not been taken. */
    boolean look(SqlSession sql) throws SQLException {
        PendingRowQueries pending = sql.dialect().pendingRows();
        CandidateRow before = watched;
        List<CandidateRow> first =
                before == null ? pending.heads(sql, "", 1) : pending.runs(sql, List.of(before.key()), 1);
        watched = first.stream().filter(CandidateRow::ready).findFirst().orElse(null);
        boolean untaken = before != null && before.equals(watched);
        if (untaken && !unsent) {
            LOG.warn("The messages of {} are not being sent: {}", workflow, UNSENT);
        }
        unsent = untaken;
        return untaken;
    }

    Health health() {
        return unsent ? Health.of(Health.State.DEGRADED, UNSENT) : Health.of(Health.State.RUNNING, null);
    }
}
