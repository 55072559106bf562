package io.github.amqpcontract.workflow;

import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;

/** How many instances of a workflow were in one state when the table was read. Immutable. */
public final class StateCount {
    private final String workflow;
    private final String state;
    private final boolean ended;
    private final long count;
    private final Duration oldestAge;

    StateCount(SqlDialect dialect, ResultSet row) throws SQLException {
        workflow = StoredText.unescape(dialect.text(row, "workflow"));
        state = dialect.text(row, "state");
        ended = row.getBoolean("ended");
        count = row.getLong("instances");
        oldestAge = Duration.between(dialect.instant(row, "since"), dialect.instant(row, "read_at"));
    }

    public String workflow() {
        return workflow;
    }

    /** The simple name of the state's class, as it was when the instances were stored. */
    public String state() {
        return state;
    }

    /** Whether these instances have ended. If not, they wait. */
    public boolean isEnded() {
        return ended;
    }

    public long count() {
        return count;
    }

    /** How long the oldest of them has been in the state. */
    public Duration oldestAge() {
        return oldestAge;
    }

    @Override
    public String toString() {
        return StoredText.line(workflow + ": " + count + (ended ? " ended in " : " waiting in ") + state);
    }
}
