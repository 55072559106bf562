package io.github.amqpcontract.jdbc.handling;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a failure that is the database's, and will pass, from one that is the message's. */
final class TransientFailures {
    private static final int DEEPEST_CAUSE = 16;

    /** How their SQLSTATEs begin. PostgreSQL's driver uses none of JDBC's exception classes, so only these tell. */
    private static final List<String> STATES = List.of(
            "08", // the connection failed
            "25006", // read-only: a standby, during a failover
            "25P03", "25P04", // the transaction was idle, or open, for too long
            "40001", // a serialization failure, or H2's deadlock
            "40003", // the statement's completion is unknown
            "40P01", // a deadlock
            "53000", "53100", "53200", "53300", // out of disk, memory or connections
            "55P03", // gave up waiting for a lock
            "57014", // the statement timed out, or was cancelled
            "57P", // shutting down, crashed or starting
            "58030", // an I/O error
            "HYT00", // H2: gave up waiting for a lock
            "90131", // H2: a concurrent update
            "90098", "90121", "90135"); // H2: the database is closed, or in exclusive mode

    private TransientFailures() {}

    static boolean isTransient(@Nullable Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE)
                .anyMatch(TransientFailures::saysSo);
    }

    private static boolean saysSo(Throwable cause) {
        return cause instanceof SQLTransientException
                || cause instanceof SQLNonTransientConnectionException
                || cause instanceof SQLRecoverableException
                || (cause instanceof SQLException failure
                        && failure.getSQLState() != null
                        && STATES.stream().anyMatch(failure.getSQLState()::startsWith));
    }
}
