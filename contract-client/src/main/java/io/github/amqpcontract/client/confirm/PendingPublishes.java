package io.github.amqpcontract.client.confirm;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import io.github.amqpcontract.client.connection.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every publish that has not ended. Each is in exactly one place (unsent, on a {@link ConfirmChannel}, or resting before a
 * resend), and whoever takes it out of there ends it. One lock guards all of it, and is never held during I/O or a callback.
 */
final class PendingPublishes {
    /** A sweep looks at every message, so sweeps keep this far apart. */
    private static final Duration SWEEP_SPACING = Duration.ofMillis(5);

    /** With this many written and unconfirmed, the broker has work for longer than {@link #GATHERING_NANOS}. */
    private static final int BUSY = 256;

    private static final long GATHERING_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final ReconnectingConnection link;
    private final Completions completions;
    private final int maxMessages;
    private final long maxBytes;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition writable = lock.newCondition();
    private final Condition room = lock.newCondition();
    private final ArrayDeque<PendingPublish> unsent = new ArrayDeque<>();
    private final List<PendingPublish> resting = new ArrayList<>();
    private final Set<ConfirmChannel> lanes = new HashSet<>();
    private int messages;
    private long bytes;
    private boolean accepting = true;
    private boolean closed;
    private @Nullable Deadline sweepAt;
    private @Nullable Future<?> sweep;

    /** Null once the broker has answered for it, which shows that nothing before it is left in the socket. */
    private volatile @Nullable PendingPublish lastWritten;

    PendingPublishes(ReconnectingConnection link, Completions completions, int maxMessages, long maxBytes) {
        this.link = link;
        this.completions = completions;
        this.maxMessages = maxMessages;
        this.maxBytes = maxBytes;
    }

    void admit(PendingPublish pending) {
        PublishOutcome refusal;
        lock.lock();
        try {
            refusal = awaitRoom(pending.due);
            if (refusal == null) {
                enter(pending);
                writable.signal();
                return;
            }
        } finally {
            lock.unlock();
        }
        report(List.of(pending.end(refusal)));
    }

    /** Whether {@link #admitIfQuiet} is worth trying. Takes no lock, so a busy publisher does not pay for the question. */
    boolean looksQuiet() {
        return lastWritten == null;
    }

    /** Admits a message for its caller to write, if none waits and the broker has read all that was written. */
    boolean admitIfQuiet(PendingPublish pending) {
        return locked(() -> {
            boolean quiet = lastWritten == null && unsent.isEmpty() && accepting && hasRoom();
            if (quiet) {
                enter(pending);
            }
            return quiet;
        });
    }

    private void enter(PendingPublish pending) {
        messages++;
        bytes += pending.bytes;
        unsent.add(pending);
        sweepBy(pending.due);
    }

    private @Nullable PublishOutcome awaitRoom(Deadline deadline) {
        boolean hasRoom = awaitChange(deadline, () -> !accepting || hasRoom());
        if (!accepting) {
            return new PublishOutcome(Kind.CLOSED, "the client is closed", false);
        }
        if (Thread.currentThread().isInterrupted()) {
            return new PublishOutcome(Kind.INTERRUPTED, "the thread was interrupted", false);
        }
        if (hasRoom) {
            return null;
        }
        String full = "its time ran out behind " + messages + " unconfirmed messages of " + bytes + " bytes";
        return new PublishOutcome(Kind.TIMEOUT, full + obstacle(), false);
    }

    private boolean awaitChange(Deadline deadline, BooleanSupplier condition) {
        try {
            while (!condition.getAsBoolean()) {
                if (room.awaitNanos(deadline.nanosLeft()) <= 0) {
                    return condition.getAsBoolean();
                }
            }
            return true;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Waits until there is something to write and a connection that takes it. Null once closed. */
    @Nullable
    OpenConnection awaitWork() {
        OpenConnection session = awaitUnsent();
        if (locked(() -> messages - unsent.size() - resting.size() >= BUSY && hasRoom())) {
            // More are likely to come, and one large write costs both sides less than many small ones.
            LockSupport.parkNanos(GATHERING_NANOS);
        }
        return session;
    }

    private @Nullable OpenConnection awaitUnsent() {
        lock.lock();
        try {
            while (!closed) {
                OpenConnection session = link.session();
                if (session != null && session.blockedBy() == null && !unsent.isEmpty()) {
                    return session;
                }
                writable.awaitUninterruptibly();
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    private boolean hasRoom() {
        return messages < maxMessages && bytes < maxBytes;
    }

    void wakeWriter() {
        locked(() -> {
            writable.signal();
            return true;
        });
    }

    @Nullable
    PendingPublish next() {
        return locked(unsent::peek);
    }

    enum Ticket {
        WRITE,
        WRITE_WITH_SEQUENCE,
        SKIP
    }

    /** Moves the next message onto its lane, unless it has ended or the lane has closed. After this it may arrive. */
    Ticket checkOut(PendingPublish pending, ConfirmChannel lane, long sequence) {
        lock.lock();
        try {
            if (unsent.peek() != pending || !lane.isOpen()) {
                return Ticket.SKIP;
            }
            if (pending.wanted.getAsBoolean() && !pending.due.hasPassed()) {
                unsent.remove();
                lastWritten = pending;
                pending.awaitConfirm();
                sweepBy(pending.due);
                return lane.track(sequence, pending) ? Ticket.WRITE_WITH_SEQUENCE : Ticket.WRITE;
            }
        } finally {
            lock.unlock();
        }
        endUnsent(
                pending,
                pending.due.hasPassed() ? unsentTimeout() : new PublishOutcome(Kind.CLOSED, "withdrawn", false));
        return Ticket.SKIP;
    }

    /** Puts back a message of which no byte was written. */
    void checkIn(PendingPublish pending, ConfirmChannel lane, long sequence) {
        locked(() -> lane.untrack(sequence) && unsent.offerFirst(pending.awaitTurn()));
    }

    void endUnsent(PendingPublish pending, PublishOutcome outcome) {
        end(() -> unsent.remove(pending) ? List.of(pending.end(outcome)) : List.of());
    }

    void add(ConfirmChannel lane) {
        lane.channel.addReturnListener(message -> locked(() -> {
            lane.returned(message);
            return true;
        }));
        lane.channel.addConfirmListener(
                (sequence, multiple) -> end(() -> answered(lane.confirmed(sequence, multiple, true))),
                (sequence, multiple) -> end(() -> answered(lane.confirmed(sequence, multiple, false))));
        locked(() -> lanes.add(lane));
        lane.channel.addShutdownListener(signal -> end(() -> {
            lanes.remove(lane);
            return lane.closedBy(signal);
        }));
    }

    private List<PendingPublish> answered(List<PendingPublish> inOrder) {
        if (!inOrder.isEmpty() && inOrder.get(inOrder.size() - 1) == lastWritten) {
            lastWritten = null;
        }
        return inOrder;
    }

    int size() {
        return locked(() -> messages);
    }

    /** Takes no more, lets what is under way finish until the deadline, and ends the rest. */
    void close(Deadline deadline) {
        end(() -> {
            accepting = false;
            room.signalAll();
            awaitChange(deadline, () -> messages == 0);
            closed = true;
            writable.signal();
            if (sweep != null) {
                sweep.cancel(false);
            }
            PublishOutcome neverSent =
                    new PublishOutcome(Kind.CLOSED, "the client closed before it was sent" + obstacle(), false);
            PublishOutcome unconfirmed =
                    new PublishOutcome(Kind.CLOSED, "the client closed before its confirm" + obstacle(), true);
            List<PendingPublish> ended = new ArrayList<>();
            lanes.forEach(lane -> ended.addAll(lane.close(unconfirmed)));
            unsent.addAll(resting);
            resting.clear();
            unsent.forEach(pending -> ended.add(pending.end(neverSent)));
            unsent.clear();
            return ended;
        });
    }

    /** One timer stands for all deadlines: it is set for the earliest. */
    private void sweepBy(Deadline deadline) {
        if (sweepAt == null || deadline.isBefore(sweepAt)) {
            if (sweep != null) {
                sweep.cancel(false);
            }
            sweepAt = deadline;
            sweep = Threads.after(deadline.nanosLeft(), () -> end(this::takeOverdue));
        }
    }

    private List<PendingPublish> takeOverdue() {
        sweepAt = null;
        Deadline now = Deadline.in(Duration.ZERO);
        Deadline soonest = Deadline.in(SWEEP_SPACING);
        Predicate<PendingPublish> overdue = pending -> {
            if (now.isBefore(pending.due)) {
                sweepBy(pending.due.isBefore(soonest) ? soonest : pending.due);
                return false;
            }
            return true;
        };
        PublishOutcome unconfirmed =
                new PublishOutcome(Kind.TIMEOUT, "its time ran out before a confirm came" + obstacle(), true);
        PublishOutcome neverSent = unsentTimeout();
        List<PendingPublish> ended = new ArrayList<>();
        if (resting.removeIf(pending -> overdue.test(pending) && unsent.add(pending.awaitTurn()))) {
            writable.signal();
        }
        lanes.forEach(lane -> ended.addAll(lane.expire(overdue, unconfirmed)));
        unsent.removeIf(pending -> overdue.test(pending) && ended.add(pending.end(neverSent)));
        return ended;
    }

    private PublishOutcome unsentTimeout() {
        return new PublishOutcome(Kind.TIMEOUT, "its time ran out before it could be sent" + obstacle(), false);
    }

    private String obstacle() {
        String blockedBy = link.blockedBy();
        if (blockedBy != null) {
            return "; the broker is blocked: " + blockedBy;
        }
        String outage = link.outage();
        return outage == null ? "" : "; " + outage;
    }

    /** Takes messages out under the lock, and reports their outcomes outside it. */
    private void end(Supplier<List<PendingPublish>> taking) {
        List<PendingPublish> ended = locked(() -> {
            List<PendingPublish> over = new ArrayList<>();
            for (PendingPublish pending : taking.get()) {
                if (!closed && pending.awaitResend()) {
                    resting.add(pending);
                    sweepBy(pending.due);
                } else {
                    messages--;
                    bytes -= pending.bytes;
                    over.add(pending);
                }
            }
            room.signalAll();
            return over;
        });
        report(ended);
    }

    private void report(List<PendingPublish> ended) {
        List<Runnable> handedOver = new ArrayList<>();
        for (PendingPublish pending : ended) {
            if (pending.runsUsersCode) {
                handedOver.add(pending::report);
            } else {
                pending.report();
            }
        }
        if (!handedOver.isEmpty()) {
            completions.executeAll(handedOver);
        }
    }

    @CanIgnoreReturnValue
    private <V extends @Nullable Object> V locked(Supplier<V> step) {
        lock.lock();
        try {
            return step.get();
        } finally {
            lock.unlock();
        }
    }
}
