package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.MalformedFrameException;
import io.github.amqpcontract.client.watch.Watch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a connection open for as long as it has users, and tells them when it comes, goes or is blocked.
 *
 * <p>Its monitor guards all state, and is never held during I/O or while a user is told.
 */
public final class ReconnectingConnection {
    private static final Logger LOG = LoggerFactory.getLogger(ReconnectingConnection.class);

    /** A frame that we cannot read comes again after reconnecting, so start that backoff further on. */
    private static final int FAILURES_FOR_A_BAD_FRAME = 6;

    private final ConnectionOpener opener;
    private final String role;
    private final CopyOnWriteArrayList<Runnable> users = new CopyOnWriteArrayList<>();
    private volatile @Nullable OpenConnection session;
    private volatile String outage = "no answer yet";
    private volatile boolean shared;
    private volatile @Nullable InetSocketAddress broker;
    private @Nullable Future<?> timerKeptAlive;
    private @Nullable Throwable lastFailure;
    private boolean opening;
    private boolean outageLogged;
    private int refusals;

    public ReconnectingConnection(ConnectionOpener opener, String role) {
        this.opener = opener;
        this.role = role;
    }

    /**
     * Adds a user and waits for a connection. The user is called on every change, from any thread, and must not block.
     * Users are told apart by identity, so each needs a listener of its own.
     *
     * @throws IOException if the broker refuses, or cannot be reached in time; the user is then removed again
     */
    @CanIgnoreReturnValue
    public OpenConnection acquire(Runnable user, Deadline deadline) throws IOException {
        IOException failure;
        synchronized (this) {
            int refusalsBefore = refusals;
            request(user);
            deadline.await(this, () -> session != null || refusals != refusalsBefore);
            if (session != null) {
                return session;
            }
            failure = Thread.currentThread().isInterrupted()
                    ? new InterruptedIOException("Interrupted while connecting to RabbitMQ")
                    : new IOException("Cannot connect to RabbitMQ: " + outage, lastFailure);
        }
        release(user);
        throw failure;
    }

    /** Adds a user and starts to connect, so that {@link #acquire} has less to wait for. */
    public synchronized void request(Runnable user) {
        users.addIfAbsent(user);
        if (timerKeptAlive == null) {
            timerKeptAlive = Threads.keepTimerAlive();
        }
        if (users.size() > 1) {
            shared = true;
        }
        openUnlessConnected(0);
    }

    /** Removes a user. The last one closes the connection, which takes a second at most. */
    public void release(Runnable user) {
        OpenConnection closing;
        Future<?> keptAlive;
        synchronized (this) {
            if (!users.remove(user) || !users.isEmpty()) {
                return;
            }
            closing = session;
            keptAlive = timerKeptAlive;
            timerKeptAlive = null;
            session = null;
            outageLogged = false;
            notifyAll();
        }
        if (closing != null) {
            closing.close();
        }
        if (keptAlive != null) {
            keptAlive.cancel(false);
        }
    }

    /** Opens a connection with the same settings, for work that the broker may end it over. The caller closes it. */
    public OpenConnection openAnother(String purpose) throws IOException {
        return opener.open(purpose);
    }

    /** What its owner gave as {@code connectionName}. */
    public String name() {
        return opener.name();
    }

    /** The broker of the open connection, or else of the last one. Null before the first. */
    public @Nullable InetSocketAddress broker() {
        return broker;
    }

    /** The test that is watching this connection's virtual host. Null outside tests. */
    public @Nullable Watch watch() {
        return Watch.on(opener.addresses().get(0).virtualHost());
    }

    /** If not, its one user knows all that has been written to it. */
    public boolean wasEverShared() {
        return shared;
    }

    /** The open connection, if there is one. */
    public @Nullable OpenConnection session() {
        OpenConnection current = session;
        return current != null && current.isOpen() ? current : null;
    }

    /** Why there is no connection, or null while there is one. */
    public @Nullable String outage() {
        return session == null ? outage : null;
    }

    /** Why the broker is not reading from the connection, or null while it is. */
    public @Nullable String blockedBy() {
        OpenConnection current = session;
        return current == null ? null : current.blockedBy();
    }

    private synchronized void openUnlessConnected(int failures) {
        if (session == null && !opening) {
            opening = true;
            Threads.BACKGROUND.execute(() -> openUntilConnected(failures));
        }
    }

    private void openUntilConnected(int earlierFailures) {
        OpenConnection opened = null;
        for (int failures = earlierFailures; opened == null; failures++) {
            try {
                if (!isWantedAfterBackoff(failures)) {
                    return;
                }
                opened = opener.open(role);
            } catch (ConnectionOpener.NotOpened failure) {
                GuardedTasks.run(() -> failed(failure));
            } catch (Throwable outOfMemory) {
                // The opener catches all that an attempt throws, so this came from reporting that.
                GuardedTasks.run(() -> LOG.warn("Cannot open the {} connection; trying again", role, outOfMemory));
            }
        }
        connected(opened);
    }

    private synchronized boolean isWantedAfterBackoff(int failures) {
        Thread.interrupted(); // A hook or a supplier may have left it set, which would end every wait at once.
        if (failures > 0) {
            Deadline.in(opener.backoff().after(failures)).await(this, users::isEmpty);
        }
        opening = !users.isEmpty();
        return opening;
    }

    private synchronized void failed(ConnectionOpener.NotOpened failure) {
        outage = String.valueOf(failure.getMessage());
        lastFailure = failure.getCause();
        refusals += failure.refused ? 1 : 0;
        notifyAll();
        if (!outageLogged && !failure.refused && !users.isEmpty()) {
            outageLogged = true;
            LOG.warn("Cannot open the {} connection yet; trying again: {}", role, outage);
        }
    }

    private void connected(OpenConnection opened) {
        boolean wanted;
        synchronized (this) {
            opening = false;
            wanted = !users.isEmpty();
            session = wanted ? opened : null;
            broker = opened.broker();
            notifyAll();
            if (wanted && outageLogged) {
                GuardedTasks.run(() -> LOG.info("The {} connection is open again, to {}", role, opened));
            }
            outageLogged = false;
        }
        if (wanted) {
            opened.watch(() -> blockChanged(opened), cause -> lost(opened, cause));
            tellUsers();
        } else {
            opened.close();
        }
    }

    /** One user's failure keeps no other from hearing. */
    private void tellUsers() {
        users.forEach(GuardedTasks::run);
    }

    private void blockChanged(OpenConnection current) {
        String reason = current.blockedBy();
        if (reason == null) {
            LOG.info("The broker has unblocked the {} connection", role);
        } else {
            LOG.warn("The broker has blocked the {} connection: {}", role, reason);
        }
        tellUsers();
    }

    private void lost(OpenConnection ended, Throwable cause) {
        ended.kill();
        synchronized (this) {
            if (session != ended) {
                return;
            }
            GuardedTasks.run(() -> {
                outage = "lost the connection to " + ended + ": " + ended.describeEnd(cause);
                LOG.warn("Reopening the {} connection: {}", role, outage);
            });
            session = null;
            outageLogged = true;
            openUnlessConnected(cause.getCause() instanceof MalformedFrameException ? FAILURES_FOR_A_BAD_FRAME : 1);
        }
        tellUsers();
    }
}
