package io.github.amqpcontract.client.confirm;

import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.PendingPublishes.Ticket;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.wire.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one confirmed publisher, behind the client, retries, dead letters and replies. It writes a message once, unless
 * that asks to be resent, and reports one {@link PublishOutcome} for it by its deadline.
 *
 * <p>A write can block for as long as the broker stops reading, so callers hand over to this class's own thread,
 * through the {@link PendingPublishes}. Whoever holds {@code writing} may write, and use the other fields.
 */
public final class ConfirmedPublisher {
    private final ReconnectingConnection link;
    private final Completions completions = new Completions();
    private final PendingPublishes window;
    private final ReentrantLock writing = new ReentrantLock();
    private final Consumer<OpenConnection> afterReconnect;
    private final Map<Object, ConfirmChannel> lanes = new HashMap<>();
    private @Nullable OpenConnection lastSession;

    /** {@code afterReconnect} runs on the writer thread before the first write on each later connection. */
    public ConfirmedPublisher(
            ReconnectingConnection link, int maxMessages, long maxBytes, Consumer<OpenConnection> afterReconnect) {
        this.link = link;
        this.window = new PendingPublishes(link, completions, maxMessages, maxBytes);
        this.afterReconnect = afterReconnect;
    }

    public void start(OpenConnection first) {
        lastSession = first;
        Threads.named("publisher").newThread(this::run).start();
    }

    /** Waits for room, if it must, until the message's deadline. */
    public void publish(PendingPublish pending) {
        window.admit(pending);
    }

    /** As {@link #publish}, but saves the hand-over when the socket is sure to take the message without blocking. */
    public void publishFromCaller(PendingPublish pending) {
        boolean admitted = false;
        if (window.looksQuiet()
                && !link.wasEverShared()
                && !Thread.currentThread().isInterrupted()
                && writing.tryLock()) {
            try {
                admitted = writeIfQuiet(pending);
            } finally {
                writing.unlock();
            }
        }
        if (!admitted) {
            window.admit(pending);
        } else if (window.next() != null) {
            window.wakeWriter();
        }
    }

    private boolean writeIfQuiet(PendingPublish pending) {
        OpenConnection session = lastSession;
        ConfirmChannel lane = lanes.get(pending.lane());
        if (session == null
                || lane == null
                || !session.takesWhenEmpty(pending.bytes)
                || !window.admitIfQuiet(pending)) {
            return false;
        }
        try {
            write(pending, lane);
        } catch (IOException | RuntimeException | Error broken) {
            session.kill();
        }
        return true;
    }

    public Completions completions() {
        return completions;
    }

    public void linkChanged() {
        window.wakeWriter();
    }

    public int unconfirmed() {
        return window.size();
    }

    /** Lets what is under way finish until the deadline. The rest ends as closed. */
    public void close(Deadline deadline) {
        window.close(deadline);
    }

    private void run() {
        for (OpenConnection session = window.awaitWork(); session != null; session = window.awaitWork()) {
            writing.lock();
            try {
                if (session != lastSession) {
                    lastSession = session;
                    lanes.clear();
                    afterReconnect.accept(session);
                }
                writeAll(session);
            } catch (IOException | RuntimeException | Error broken) {
                // Half a command may be on the wire. Ending the connection settles everything that was written.
                session.kill();
            } finally {
                writing.unlock();
            }
        }
        // The connection may be shared, and outlive us.
        writing.lock();
        try {
            lanes.values().forEach(lane -> OpenConnection.discard(lane.channel));
        } finally {
            writing.unlock();
        }
    }

    /** Writes all that is waiting in one go, and flushes as soon as nothing is. */
    private void writeAll(OpenConnection session) throws IOException {
        session.cork();
        try {
            for (PendingPublish next = window.next();
                    next != null && session.isOpen() && session.blockedBy() == null;
                    next = window.next()) {
                ConfirmChannel lane = lanes.get(next.lane());
                if (lane != null && lane.isOpen()) {
                    write(next, lane);
                } else {
                    session.uncork();
                    openLane(session, next);
                    session.cork();
                }
            }
        } finally {
            session.uncork();
        }
    }

    private void openLane(OpenConnection session, PendingPublish first) throws IOException {
        try {
            Channel channel = session.openChannel();
            channel.confirmSelect();
            if (first.replies != null) {
                first.replies.listenOn(channel);
            }
            ConfirmChannel lane = new ConfirmChannel(channel);
            window.add(lane);
            lanes.values().removeIf(old -> !old.channel.isOpen());
            lanes.put(first.lane(), lane);
        } catch (IOException failure) {
            if (!(failure instanceof OpenConnection.NoChannelLeft)
                    && FailureCauses.channelClose(failure).isEmpty()) {
                throw failure;
            }
            window.endUnsent(first, new PublishOutcome(Kind.REFUSED, FailureCauses.describe(failure), false));
        }
    }

    private void write(PendingPublish pending, ConfirmChannel lane) throws IOException {
        long sequence = lane.channel.getNextPublishSeqNo();
        Ticket ticket = window.checkOut(pending, lane, sequence);
        if (ticket == Ticket.SKIP) {
            return;
        }
        Encoded message = ticket == Ticket.WRITE
                ? pending.message
                : pending.message.toBuilder()
                        .header(Names.PUBLISH_SEQUENCE, sequence)
                        .build();
        try {
            lane.channel.basicPublish(
                    message.exchange(),
                    message.routingKey(),
                    message.isMandatory(),
                    MessageConversion.properties(message),
                    message.body());
        } catch (AlreadyClosedException notWritten) {
            window.checkIn(pending, lane, sequence);
        } catch (IllegalArgumentException | ArithmeticException unencodable) {
            window.checkIn(pending, lane, sequence);
            window.endUnsent(pending, new PublishOutcome(Kind.REFUSED, FailureCauses.describe(unencodable), false));
            if (lane.channel.getNextPublishSeqNo() != sequence) {
                // Older amqp-clients count before they encode, so confirms would now go to the wrong messages.
                lanes.remove(pending.lane());
                OpenConnection.discard(lane.channel);
            }
        }
    }
}
