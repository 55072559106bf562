package io.github.amqpcontract.jdbc.handling;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a failure that is the database's, and will pass, from one that is the message's. */
final class TransientFailures {
    private static final int DEEPEST_CAUSE = 16;

    /** How their SQLSTATEs begin. */
    private static final List<String> STATES = List.of(
            "08", // the connection failed
            "25006", // read-only: a standby, during a failover
            "40001", // a serialization failure, or H2's deadlock
            "40P01", // a deadlock
            "53000", "53100", "53200", "53300", // out of disk, memory or connections
            "57P", // shutting down, crashed or starting
            "58030", // an I/O error
            "HYT00", // H2: gave up waiting for a lock
            "90098", "90121", "90135"); // H2: the database is closed, or in exclusive mode

    private TransientFailures() {}

    static boolean explain(@Nullable Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE)
                .anyMatch(TransientFailures::isOutage);
    }

    private static boolean isOutage(Throwable cause) {
        return cause instanceof SQLTransientConnectionException
                || cause instanceof SQLNonTransientConnectionException
                || cause instanceof SQLRecoverableException
                || (cause instanceof SQLException failure
                        && failure.getSQLState() != null
                        && STATES.stream().anyMatch(failure.getSQLState()::startsWith));
    }
}
