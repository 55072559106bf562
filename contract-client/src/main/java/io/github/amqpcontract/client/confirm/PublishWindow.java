package io.github.amqpcontract.client.confirm;

import io.github.amqpcontract.client.confirm.PendingPublishes.Instruction;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The shell around the {@link PendingPublishes}: it gives them a lock, a clock and a timer, lets threads wait on them, and
 * carries out their effects. The lock guards them and this class's fields, and is never held during I/O or a callback.
 */
final class PublishWindow {
    /** With this many written and unconfirmed, the broker has work for longer than {@link #GATHERING_NANOS}. */
    private static final int BUSY = 256;

    private static final long GATHERING_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final PendingPublishes state;
    private final Supplier<String> obstacle;
    private final Runnable troubleChanged;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition writable = lock.newCondition();
    private final Condition room = lock.newCondition();
    private @Nullable Future<?> timer;
    private long timerAt;

    // Copies of the state, for those who should not have to take the lock.
    private volatile boolean socketEmpty = true;
    private volatile @Nullable String trouble;

    /** {@code obstacle} says what is known of the connection. It is called under the lock, and the other is not. */
    PublishWindow(int maxMessages, long maxBytes, Supplier<String> obstacle, Runnable troubleChanged) {
        this.state = new PendingPublishes(maxMessages, maxBytes);
        this.obstacle = obstacle;
        this.troubleChanged = troubleChanged;
    }

    /** Waits for room, if it must, until the message's deadline. */
    void admit(PendingPublish pending) {
        PublishOutcome refusal;
        lock.lock();
        try {
            refusal = awaitRoom(pending.deadline);
            if (refusal == null) {
                state.admit(pending, System.nanoTime());
                writable.signal();
                return;
            }
        } finally {
            unlockAndAct();
        }
        PendingPublish.reportAll(List.of(pending.end(refusal)));
    }

    /** Whether {@link #admitIfQuiet} is worth trying. Takes no lock, so a busy publisher does not pay for the question. */
    boolean looksQuiet() {
        return socketEmpty;
    }

    /** Admits a message for its caller to write, if none waits and the broker has read all that was written. */
    boolean admitIfQuiet(PendingPublish pending) {
        lock.lock();
        try {
            boolean quiet = state.isSocketEmpty() && state.next() == null && state.isAccepting() && state.hasRoom();
            if (quiet) {
                state.admit(pending, System.nanoTime());
            }
            return quiet;
        } finally {
            unlockAndAct();
        }
    }

    /** For the writer: waits until there is something to write and a connection that takes it. Null once closed. */
    <C> @Nullable C awaitWork(Supplier<@Nullable C> writableConnection) {
        C connection = null;
        boolean gather;
        apply(state -> state.writerBusy(false));
        lock.lock();
        try {
            while (!state.isClosed() && (state.next() == null || (connection = writableConnection.get()) == null)) {
                writable.awaitUninterruptibly();
            }
            state.writerBusy(connection != null);
            gather = state.written() >= BUSY && state.hasRoom();
        } finally {
            unlockAndAct();
        }
        if (gather) {
            // More are likely to come, and one large write costs both sides less than many small ones.
            LockSupport.parkNanos(GATHERING_NANOS);
        }
        return connection;
    }

    @Nullable
    PendingPublish next() {
        lock.lock();
        try {
            return state.next();
        } finally {
            lock.unlock();
        }
    }

    Instruction checkOut(PendingPublish pending, UnconfirmedPublishes channel, long sequence) {
        lock.lock();
        try {
            return state.checkOut(pending, channel, sequence, System.nanoTime());
        } finally {
            unlockAndAct();
        }
    }

    void confirmed(UnconfirmedPublishes channel, long sequence, boolean multiple, boolean acked) {
        lock.lock();
        try {
            state.confirmed(channel, sequence, multiple, acked, System.nanoTime());
        } finally {
            unlockAndAct();
        }
    }

    /** Any event that is too rare to need a method of its own. The writer is woken if there is work afterwards. */
    void apply(Consumer<PendingPublishes> event) {
        lock.lock();
        try {
            event.accept(state);
            if (state.next() != null || state.isClosed()) {
                writable.signal();
            }
        } finally {
            unlockAndAct();
        }
    }

    /** Wakes the writer if there is work. */
    void wakeWriter() {
        apply(state -> {});
    }

    int size() {
        lock.lock();
        try {
            return state.size();
        } finally {
            lock.unlock();
        }
    }

    @Nullable
    String trouble() {
        return trouble;
    }

    /** Takes no more, lets what is under way finish until the deadline, and ends the rest. */
    void close(Deadline deadline) {
        apply(state -> {
            state.stopAccepting();
            room.signalAll();
            await(deadline, () -> state.size() == 0);
            state.close(System.nanoTime(), obstacle.get());
        });
    }

    private @Nullable PublishOutcome awaitRoom(Deadline deadline) {
        if (!state.hasRoom()) {
            await(deadline, () -> !state.isAccepting() || state.hasRoom());
        }
        if (!state.isAccepting()) {
            return new PublishOutcome(Kind.CLOSED, "the client is closed", false);
        }
        if (Thread.currentThread().isInterrupted()) {
            return new PublishOutcome(Kind.INTERRUPTED, "the thread was interrupted", false);
        }
        if (state.hasRoom()) {
            return null;
        }
        String full =
                "its time ran out behind " + state.size() + " unconfirmed messages of " + state.bytes() + " bytes";
        return new PublishOutcome(Kind.TIMEOUT, full + obstacle.get(), false);
    }

    /** An interrupt ends the wait too, and stays set. */
    private void await(Deadline deadline, BooleanSupplier condition) {
        try {
            long left = deadline.nanosLeft();
            while (!condition.getAsBoolean() && left > 0) {
                left = room.awaitNanos(left);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Collects an event's effects under the lock, and carries them out after it. */
    private void unlockAndAct() {
        List<PendingPublish> ended;
        boolean changed;
        try {
            setTimer();
            if (socketEmpty != state.isSocketEmpty()) {
                socketEmpty = state.isSocketEmpty();
            }
            changed = !Objects.equals(trouble, state.trouble());
            if (changed) {
                trouble = state.trouble();
            }
            ended = state.takeEnded();
            if (!ended.isEmpty()) {
                room.signalAll();
            }
        } finally {
            lock.unlock();
        }
        PendingPublish.reportAll(ended);
        if (changed) {
            troubleChanged.run();
        }
    }

    private void setTimer() {
        if (timer != null && (!state.needsTimer() || timerAt != state.timerAt())) {
            timer.cancel(false);
            timer = null;
        }
        if (timer == null && state.needsTimer()) {
            timerAt = state.timerAt();
            timer = Threads.after(timerAt - System.nanoTime(), () -> apply(this::sweep));
        }
    }

    /** A timer that was cancelled too late comes here as well, so the one that is set may be another. */
    private void sweep(PendingPublishes state) {
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
        state.timerFired(System.nanoTime(), obstacle.get());
    }
}
