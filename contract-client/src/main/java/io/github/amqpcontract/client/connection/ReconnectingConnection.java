package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.MalformedFrameException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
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

    private final ConnectionOpener dialer;
    private final String role;
    private final CopyOnWriteArrayList<Runnable> users = new CopyOnWriteArrayList<>();
    private volatile @Nullable OpenConnection session;
    private volatile String outage = "no answer yet";
    private volatile boolean shared;
    private @Nullable Throwable lastFailure;
    private boolean dialing;
    private boolean outageLogged;
    private int refusals;

    public ReconnectingConnection(ConnectionOpener dialer, String role) {
        this.dialer = dialer;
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
        if (users.size() > 1) {
            shared = true;
        }
        dialUnlessConnected(0);
    }

    /** Removes a user. The last one closes the connection, which takes a second at most. */
    public void release(Runnable user) {
        OpenConnection closing;
        synchronized (this) {
            if (!users.remove(user) || !users.isEmpty()) {
                return;
            }
            closing = session;
            session = null;
            outageLogged = false;
            notifyAll();
        }
        if (closing != null) {
            closing.close();
        }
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

    private synchronized void dialUnlessConnected(int failures) {
        if (session == null && !dialing) {
            dialing = true;
            Threads.BACKGROUND.execute(() -> dialUntilConnected(failures));
        }
    }

    private void dialUntilConnected(int earlierFailures) {
        for (int failures = earlierFailures; isWantedAfterBackoff(failures); failures++) {
            List<String> reasons = new ArrayList<>();
            Throwable last = null;
            boolean refused = true;
            for (BrokerAddress address : dialer.addresses()) {
                try {
                    connected(dialer.dial(address, role));
                    return;
                } catch (IOException | TimeoutException | RuntimeException | LinkageError failure) {
                    reasons.add(address + ": " + FailureCauses.describe(failure));
                    refused &= FailureCauses.isRefusal(failure);
                    last = failure;
                }
            }
            failed(String.join("; ", reasons), last, refused);
        }
    }

    private synchronized boolean isWantedAfterBackoff(int failures) {
        if (failures > 0) {
            Deadline.in(dialer.backoff().after(failures)).await(this, users::isEmpty);
        }
        dialing = !users.isEmpty();
        return dialing;
    }

    private synchronized void failed(String reasons, @Nullable Throwable cause, boolean refused) {
        outage = reasons;
        lastFailure = cause;
        refusals += refused ? 1 : 0;
        notifyAll();
        if (!outageLogged && !refused && !users.isEmpty()) {
            outageLogged = true;
            LOG.warn("Cannot open the {} connection yet; trying again: {}", role, reasons);
        }
    }

    private void connected(OpenConnection opened) {
        boolean wanted;
        synchronized (this) {
            dialing = false;
            wanted = !users.isEmpty();
            session = wanted ? opened : null;
            notifyAll();
            if (wanted && outageLogged) {
                LOG.info("The {} connection is open again, to {}", role, opened);
            }
            outageLogged = false;
        }
        if (wanted) {
            opened.watch(() -> blockChanged(opened), cause -> lost(opened, cause));
            users.forEach(Runnable::run);
        } else {
            opened.close();
        }
    }

    private void blockChanged(OpenConnection current) {
        String reason = current.blockedBy();
        if (reason == null) {
            LOG.info("The broker has unblocked the {} connection", role);
        } else {
            LOG.warn("The broker has blocked the {} connection: {}", role, reason);
        }
        users.forEach(Runnable::run);
    }

    private void lost(OpenConnection ended, Throwable cause) {
        ended.kill();
        synchronized (this) {
            if (session != ended) {
                return;
            }
            outage = "lost the connection to " + ended + ": " + FailureCauses.describe(cause);
            session = null;
            outageLogged = true;
            LOG.warn("Reopening the {} connection: {}", role, outage);
            dialUnlessConnected(cause.getCause() instanceof MalformedFrameException ? FAILURES_FOR_A_BAD_FRAME : 1);
        }
        users.forEach(Runnable::run);
    }
}
