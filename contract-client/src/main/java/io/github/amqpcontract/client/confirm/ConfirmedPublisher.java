package io.github.amqpcontract.client.confirm;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.HealthReporter;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import io.github.amqpcontract.client.watch.Watch;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The one confirmed publisher, behind the client, retries, dead letters and replies. It writes a message once, unless
 * that asks to be resent, and reports one {@link PublishOutcome} for it by its deadline. Callers put messages into the
 * {@link PublishWindow}, and the {@link PublishWriter} takes them out. Thread-safe.
 */
public final class ConfirmedPublisher {
    private final ReconnectingConnection link;
    private final PublishWindow window;
    private final PublishWriter writer;
    private final @Nullable Watch watch;
    private volatile Runnable healthChanged = () -> {};

    /**
     * @param afterReconnect runs on the writer thread before the first write on each later connection
     * @param beforeWrite may give a message another routing key each time that it is written, and must not block
     */
    public ConfirmedPublisher(
            ReconnectingConnection link,
            int maxMessages,
            long maxBytes,
            Consumer<OpenConnection> afterReconnect,
            UnaryOperator<Encoded> beforeWrite) {
        this.link = link;
        this.watch = link.watch();
        this.window = new PublishWindow(maxMessages, maxBytes, this::obstacle, () -> healthChanged.run());
        this.writer = new PublishWriter(window, this::writableConnection, afterReconnect, beforeWrite);
    }

    public void start(OpenConnection first) {
        writer.start(first);
    }

    /** Waits for room, if it must, until the message's deadline. It never waits for anything else. */
    public void publish(PendingPublish pending) {
        pending.watchedBy(watch);
        window.admit(pending);
    }

    /** As {@link #publish}, but saves the hand-over when the socket is sure to take the message without blocking. */
    public void publishFromCaller(PendingPublish pending) {
        pending.watchedBy(watch);
        if (window.looksQuiet()
                && !link.wasEverShared()
                && !Thread.currentThread().isInterrupted()
                && writer.writeIfQuiet(pending)) {
            // It is still unsent if its channel closed just then.
            window.wakeWriter();
        } else {
            window.admit(pending);
        }
    }

    public void linkChanged() {
        window.apply(state -> state.connectionChanged(System.nanoTime()));
    }

    /**
     * The connection's state or, if that is well, {@code RECOVERING} while the broker is silent or keeps refusing a
     * channel, or the writer does not get on. Its counts are zero. It takes none of the publisher's locks.
     */
    public Health health() {
        Health connection = HealthReporter.of(link);
        String trouble = window.trouble();
        return connection.state() != Health.State.RUNNING || trouble == null
                ? connection
                : Health.of(Health.State.RECOVERING, trouble);
    }

    /** Sets who is told, from any thread, when {@link #health} changes for a reason other than the connection's state. */
    public void onHealthChange(Runnable listener) {
        healthChanged = listener;
    }

    public int unconfirmed() {
        return window.size();
    }

    /** Lets what is under way finish until the deadline. The rest ends as closed. */
    public void close(Deadline deadline) {
        window.close(deadline);
    }

    private @Nullable OpenConnection writableConnection() {
        OpenConnection connection = link.session();
        return connection != null && connection.blockedBy() == null ? connection : null;
    }

    private String obstacle() {
        return HealthReporter.of(link).cause().map(cause -> "; " + cause).orElse("");
    }
}
