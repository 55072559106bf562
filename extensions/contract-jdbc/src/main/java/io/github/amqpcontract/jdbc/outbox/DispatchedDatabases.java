package io.github.amqpcontract.jdbc.outbox;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;

/**
 * Finds out whether an outbox's {@code DataSource} routes by thread, as one over several tenants does. A dispatcher's
 * thread would see only one of its databases, and messages in the others would never be sent. Thread-safe.
 */
public final class DispatchedDatabases {
    public static final String ROUTES = "gives different threads different databases, and a dispatcher reads only one."
            + " Start a dispatcher for each, from Outbox.of(thatDatabasesOwnDataSource).";

    private final DataSource source;

    /** Where a message may be added. Empty until a dispatcher starts. A URL can hold a password, so none is ever shown. */
    private final Set<String> accepted = ConcurrentHashMap.newKeySet();

    public DispatchedDatabases(DataSource source) {
        this.source = source;
    }

    /** Notes that a dispatcher is starting. False if its thread would get another database than this one does. */
    public boolean addDispatcher() throws SQLException {
        String here = locateOnThisThread();
        if (!here.equals(locateOnNewThread(true))) {
            return false;
        }
        accepted.add(here);
        return true;
    }

    /** Fails if the source routed this connection away from its dispatchers. It borrows only when it meets a new URL. */
    public void check(Connection connection) throws SQLException {
        if (accepted.isEmpty()) {
            return;
        }
        String database = locate(connection);
        if (!accepted.contains(database)) {
            if (database.equals(locateOnThisThread()) && !database.equals(locateOnNewThread(false))) {
                throw new SQLException("This message would never be sent. The outbox's DataSource " + ROUTES);
            }
            accepted.add(database);
        }
    }

    private String locateOnThisThread() throws SQLException {
        try (Connection connection = source.getConnection()) {
            return locate(connection);
        }
    }

    private String locateOnNewThread(boolean inheritThreadLocals) throws SQLException {
        FutureTask<String> task = new FutureTask<>(this::locateOnThisThread);
        new Thread(null, task, "amqp-outbox-check", 0, inheritThreadLocals).start();
        try {
            return task.get();
        } catch (ExecutionException failure) {
            throw new SQLException(
                    "The outbox's DataSource gives no connection to a thread such as a dispatcher's. If it routes by"
                            + " thread, start a dispatcher for each of its databases.",
                    failure.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for a connection.", interrupted);
        }
    }

    /** Drivers know both without asking the server. */
    private static String locate(Connection connection) throws SQLException {
        return connection.getMetaData().getURL() + " " + connection.getCatalog();
    }
}
