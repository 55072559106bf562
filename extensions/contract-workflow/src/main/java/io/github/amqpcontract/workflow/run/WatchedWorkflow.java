package io.github.amqpcontract.workflow.run;

import io.github.amqpcontract.client.watch.Outlook;
import io.github.amqpcontract.client.watch.Participant;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.StoredTimes;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/** A runner's timeouts, as a test that is watching sees them. One that has failed and been put off is not outstanding. */
public record WatchedWorkflow(RunnerParts<?> parts, DataSource source, TimeoutLoop timeouts) implements Participant {
    private static final int KEYS_SHOWN = 10;

    /** It asks for the next one first, so that none falls due unseen between the two questions. */
    @Override
    public Outlook look() throws SQLException {
        Outlook outlook = Transaction.run(source, sql -> {
            Duration next = parts.rows().untilNextTimeout(sql).orElse(null);
            return new Outlook(
                    parts.rows().due(sql, KEYS_SHOWN).keySet().stream()
                            .map(key -> parts.workflow() + ": the timeout of " + StoredText.line(key) + " is due")
                            .toList(),
                    next);
        });
        if (!outlook.outstanding().isEmpty()) {
            timeouts.wake();
        }
        return outlook;
    }

    @Override
    public void skip(Duration time) throws SQLException {
        Transaction.run(source, sql -> {
            parts.rows().makeOlder(sql, time);
            // No later message may find an instance that would have been deleted by then.
            return parts.rows().prune(sql, Integer.MAX_VALUE);
        });
    }

    @Override
    public Object store() throws SQLException {
        return List.of("workflow", parts.workflow().name(), StoredTimes.locate(source));
    }
}
