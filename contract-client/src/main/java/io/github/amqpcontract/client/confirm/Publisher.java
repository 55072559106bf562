package io.github.amqpcontract.client.confirm;

import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.Outcome.Kind;
import io.github.amqpcontract.client.confirm.Window.Ticket;
import io.github.amqpcontract.client.link.Causes;
import io.github.amqpcontract.client.link.Link;
import io.github.amqpcontract.client.link.Messages;
import io.github.amqpcontract.client.link.Session;
import io.github.amqpcontract.client.time.Deadline;
import io.github.amqpcontract.client.time.Threads;
import io.github.amqpcontract.wire.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one confirmed publisher, behind the client, retries, dead letters and replies. It writes a message once, unless
 * that asks to be resent, and reports one {@link Outcome} for it by its deadline.
 *
 * <p>A write can block for as long as the broker stops reading, so callers hand over to this class's own thread,
 * through the {@link Window}. Whoever holds {@code writing} may write, and use the other fields.
 */
public final class Publisher {
    private final Link link;
    private final Completions completions = new Completions();
    private final Window window;
    private final ReentrantLock writing = new ReentrantLock();
    private final Consumer<Session> afterReconnect;
    private final Map<Object, Lane> lanes = new HashMap<>();
    private @Nullable Session lastSession;

    /** {@code afterReconnect} runs on the writer thread before the first write on each later connection. */
    public Publisher(Link link, int maxMessages, long maxBytes, Consumer<Session> afterReconnect) {
        this.link = link;
        this.window = new Window(link, completions, maxMessages, maxBytes);
        this.afterReconnect = afterReconnect;
    }

    public void start(Session first) {
        lastSession = first;
        Threads.named("publisher").newThread(this::run).start();
    }

    /** Waits for room, if it must, until the message's deadline. */
    public void publish(Pending pending) {
        window.admit(pending);
    }

    /** As {@link #publish}, but saves the hand-over when the socket is sure to take the message without blocking. */
    public void publishFromCaller(Pending pending) {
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

    private boolean writeIfQuiet(Pending pending) {
        Session session = lastSession;
        Lane lane = lanes.get(pending.lane());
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
        for (Session session = window.awaitWork(); session != null; session = window.awaitWork()) {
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
            lanes.values().forEach(lane -> Session.discard(lane.channel));
        } finally {
            writing.unlock();
        }
    }

    /** Writes all that is waiting in one go, and flushes as soon as nothing is. */
    private void writeAll(Session session) throws IOException {
        session.cork();
        try {
            for (Pending next = window.next();
                    next != null && session.isOpen() && session.blockedBy() == null;
                    next = window.next()) {
                Lane lane = lanes.get(next.lane());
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

    private void openLane(Session session, Pending first) throws IOException {
        try {
            Channel channel = session.openChannel();
            channel.confirmSelect();
            if (first.replies != null) {
                first.replies.listenOn(channel);
            }
            Lane lane = new Lane(channel);
            window.add(lane);
            lanes.values().removeIf(old -> !old.channel.isOpen());
            lanes.put(first.lane(), lane);
        } catch (IOException failure) {
            if (!(failure instanceof Session.NoChannelLeft)
                    && Causes.channelClose(failure).isEmpty()) {
                throw failure;
            }
            window.endUnsent(first, new Outcome(Kind.REFUSED, Causes.describe(failure), false));
        }
    }

    private void write(Pending pending, Lane lane) throws IOException {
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
                    Messages.properties(message),
                    message.body());
        } catch (AlreadyClosedException notWritten) {
            window.checkIn(pending, lane, sequence);
        } catch (IllegalArgumentException | ArithmeticException unencodable) {
            window.checkIn(pending, lane, sequence);
            window.endUnsent(pending, new Outcome(Kind.REFUSED, Causes.describe(unencodable), false));
            if (lane.channel.getNextPublishSeqNo() != sequence) {
                // Older amqp-clients count before they encode, so confirms would now go to the wrong messages.
                lanes.remove(pending.lane());
                Session.discard(lane.channel);
            }
        }
    }
}
