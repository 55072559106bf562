package io.github.amqpcontract.workflow;

import io.github.amqpcontract.jdbc.sql.SqlDialect;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Where an instance stood when it was listed, without what its state holds. Times are the database's. Immutable. */
public final class WorkflowInstance {
    private final String key;
    private final String state;
    private final boolean ended;
    private final Instant since;
    private final Duration age;
    private final Optional<Instant> timeoutAt;
    private final String lastError;

    WorkflowInstance(SqlDialect dialect, ResultSet row) throws SQLException {
        key = StoredText.unescape(dialect.text(row, "instance_key"));
        state = dialect.text(row, "state");
        ended = row.getBoolean("ended");
        since = dialect.instant(row, "since");
        age = Duration.between(since, dialect.instant(row, "read_at"));
        timeoutAt = ended || row.getObject("due") == null ? Optional.empty() : Optional.of(dialect.instant(row, "due"));
        lastError = dialect.text(row, "last_error");
    }

    public String key() {
        return key;
    }

    /** The simple name of its state's class, as it was when the instance was stored. */
    public String state() {
        return state;
    }

    public boolean isEnded() {
        return ended;
    }

    /** When it entered its state. A step that stays in the same class of state does not change this. */
    public Instant since() {
        return since;
    }

    /** How long it had been in its state. */
    public Duration age() {
        return age;
    }

    /** When its timeout fires, or is tried again. */
    public Optional<Instant> timeoutAt() {
        return timeoutAt;
    }

    /** Why its timeout has failed, if it has. */
    public Optional<String> lastError() {
        return lastError.isEmpty() ? Optional.empty() : Optional.of(lastError);
    }

    @Override
    public String toString() {
        return StoredText.line(key + (ended ? " ended in " : " waiting in ") + state + " since " + since
                + lastError().map(error -> ", whose timeout fails: " + error).orElse(""));
    }
}
