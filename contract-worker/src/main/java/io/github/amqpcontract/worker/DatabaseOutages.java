package io.github.amqpcontract.worker;

import io.github.amqpcontract.worker.handle.Thrown;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a failure that is the database's, and will pass, from one that is the message's. The inbox and the Spring Boot
 * starter {@linkplain Handler#postpone postpone} a message for the first kind, and a handler with JDBC code of its own can too.
 */
public final class DatabaseOutages {
    /** How their SQLSTATEs begin. PostgreSQL's driver uses none of JDBC's exception classes, so only these tell. */
    private static final List<String> STATES = List.of(
            "08", // the connection failed
            "25006", // read-only: a standby, during a failover
            "40001", // a serialization failure, or a deadlock on H2, MySQL or MariaDB
            "40003", // the statement's completion is unknown
            "40P01", // a deadlock
            "53000", "53100", "53200", "53300", // out of disk, memory or connections
            "55P03", // gave up waiting for a lock
            "57P", // shutting down, crashed or starting
            "58030", // an I/O error
            "70100", // MySQL and MariaDB: the query or the session was killed
            "HYT00", // H2: gave up waiting for a lock
            "90131", // H2: a concurrent update
            "90098", "90121", "90135"); // H2: the database is closed, or in exclusive mode

    /** MySQL and MariaDB give these the state HY000, which says nothing. */
    private static final Set<Integer> MYSQL_CODES = Set.of(
            1020, // MariaDB: the row has changed since the snapshot
            1021, 1041, 1114, // out of disk or memory
            1205, 3572, // gave up waiting for a lock
            1637, // too many transactions
            1836, // read-only
            4031); // the session was idle for too long

    /** A server option forbids the statement. Only the message says whether that option is read_only. */
    private static final int MYSQL_FORBIDDEN = 1290;

    private static final Pattern READ_ONLY = Pattern.compile("read.only");

    /** Known by name, because none of these libraries need be there. Their subclasses count too. */
    private static final Set<String> STALE_VERSIONS = Set.of(
            "jakarta.persistence.OptimisticLockException",
            "org.hibernate.StaleStateException",
            "org.hibernate.dialect.lock.OptimisticEntityLockException",
            "org.springframework.dao.OptimisticLockingFailureException");

    private static final Set<String> TIMEOUTS = Set.of(
            "jakarta.persistence.QueryTimeoutException",
            "org.hibernate.QueryTimeoutException",
            "org.springframework.dao.QueryTimeoutException",
            "org.springframework.transaction.TransactionTimedOutException");

    /** The statement took too long or was cancelled; the transaction was idle, or open, for too long. */
    private static final Set<String> TIMEOUT_STATES = Set.of("57014", "25P03", "25P04");

    /** MariaDB's and MySQL's codes for a statement that ran out of time. */
    private static final Set<Integer> MYSQL_TIMEOUTS = Set.of(1969, 3024);

    private DatabaseOutages() {}

    /** Whether this or one of its causes is a lost connection, a deadlock, a wait for a lock, a failover or the like. */
    public static boolean isOutage(@Nullable Throwable failure) {
        return Thrown.chain(failure).anyMatch(DatabaseOutages::saysSo);
    }

    /**
     * Whether it is an optimistic-locking failure, or a query or a transaction that ran out of time. That is no outage:
     * another try may succeed, but the message may also fail in this way for ever.
     */
    public static boolean isConflict(@Nullable Throwable failure) {
        return !isOutage(failure)
                && (isStaleVersion(failure) || Thrown.chain(failure).anyMatch(DatabaseOutages::isTimeout));
    }

    static boolean isStaleVersion(@Nullable Throwable failure) {
        return Thrown.chain(failure).anyMatch(cause -> isAnyOf(STALE_VERSIONS, cause));
    }

    private static boolean isTimeout(Throwable cause) {
        if (!(cause instanceof SQLException failure)) {
            return isAnyOf(TIMEOUTS, cause);
        }
        String state = Objects.toString(failure.getSQLState(), "");
        // Drivers also use this class for a killed query and for a wait for a lock, which have a code of the server's.
        return TIMEOUT_STATES.contains(state)
                || (failure instanceof SQLTimeoutException && failure.getErrorCode() <= 0 && !state.startsWith("08"))
                || ((state.equals("HY000") || state.equals("70100"))
                        && MYSQL_TIMEOUTS.contains(failure.getErrorCode()));
    }

    private static boolean isAnyOf(Set<String> classNames, Throwable cause) {
        return Stream.<Class<?>>iterate(cause.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> classNames.contains(type.getName()));
    }

    private static boolean saysSo(Throwable cause) {
        if (!(cause instanceof SQLException failure) || isTimeout(failure)) {
            return false;
        }
        String state = Objects.toString(failure.getSQLState(), "");
        return hasTransientClass(failure)
                || STATES.stream().anyMatch(state::startsWith)
                || (state.equals("HY000") && hasTransientMySqlCode(failure));
    }

    private static boolean hasTransientClass(SQLException failure) {
        if (failure instanceof SQLTransientConnectionException) {
            // MariaDB's driver throws this for any error of the server whose state it does not know, such as a
            // trigger's. A pool that passes an error's code on also gives that error as the cause.
            return failure.getErrorCode() <= 0 || failure.getCause() != null;
        }
        return failure instanceof SQLTransientException
                || failure instanceof SQLNonTransientConnectionException
                || failure instanceof SQLRecoverableException;
    }

    private static boolean hasTransientMySqlCode(SQLException failure) {
        return failure.getErrorCode() == MYSQL_FORBIDDEN
                ? READ_ONLY.matcher(String.valueOf(failure.getMessage())).find()
                : MYSQL_CODES.contains(failure.getErrorCode());
    }
}
