package io.github.amqpcontract.spring;

import io.github.amqpcontract.worker.DatabaseOutages;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.NestedTransactionNotSupportedException;

/** Adds Spring's exceptions to what {@link DatabaseOutages} knows. Needs spring-tx. */
final class SpringOutages {
    private static final int DEEPEST_CAUSE = 16;

    /** By name, since an application may have transactions and no spring-jdbc. */
    private static final String NO_CONNECTION = "org.springframework.jdbc.CannotGetJdbcConnectionException";

    private SpringOutages() {}

    /**
     * Spring also calls it a resource failure when a value is past one of the database's limits, which no wait would
     * cure. So where there is an SQL state, that decides.
     */
    static boolean isOutage(Throwable failure) {
        if (DatabaseOutages.isConflict(failure)) {
            return false;
        }
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE)
                .toList();
        boolean hasState =
                causes.stream().anyMatch(cause -> cause instanceof SQLException sql && sql.getSQLState() != null);
        return DatabaseOutages.isOutage(failure)
                || causes.stream()
                        .anyMatch(cause ->
                                passes(cause) || (cause instanceof DataAccessResourceFailureException && !hasState));
    }

    private static boolean passes(Throwable cause) {
        return cause instanceof TransientDataAccessException
                || cause instanceof RecoverableDataAccessException
                || (cause instanceof CannotCreateTransactionException
                        && !(cause instanceof NestedTransactionNotSupportedException))
                || cause.getClass().getName().equals(NO_CONNECTION);
    }
}
