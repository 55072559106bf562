package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One queue's share of the memory for working on messages. A large message waits for its memory, and a queue asks for one
 * such message's worth at a time. A small one never waits: it only joins a batch if there is room. Under the engine's lock.
 */
final class WorkingRoom {
    /** Memory that was waited for and is then not used goes back after this long, since other queues may be waiting. */
    private static final Duration UNCLAIMED = Duration.ofSeconds(1);

    private final EngineShell shell;
    private final MemoryBudget large;
    private final MemoryBudget batched;
    private boolean waiting;

    /** Reserved after a wait, for whichever large message is next by then. */
    private long spare;

    private @Nullable Future<?> lapse;

    WorkingRoom(EngineShell shell, MemoryBudget large, MemoryBudget batched) {
        this.shell = shell;
        this.large = large;
        this.batched = batched;
    }

    /** {@code first} says whether the message would be the first of its task. */
    boolean reserve(ReceivedMessage message, boolean first) {
        if (message.room != null || (message.isSmall() && !message.batched)) {
            return true;
        }
        if (message.isSmall()) {
            message.room = batched.tryReserve(message.size, false) ? batched : null;
            return first || message.room != null;
        }
        boolean reserved = first ? reserveOrWait(message.size) : large.tryReserveInTurn(message.size);
        message.room = reserved ? large : null;
        return reserved;
    }

    private boolean reserveOrWait(long bytes) {
        if (waiting) {
            return false;
        }
        boolean covered = spare >= bytes;
        spare -= covered ? bytes : 0;
        releaseSpare();
        waiting = !covered && !large.reserve(bytes, asEvent((engine, now) -> granted(bytes, engine, now)));
        return !waiting;
    }

    private void granted(long bytes, QueueEngine<ReceivedMessage> engine, long now) {
        waiting = false;
        spare = bytes;
        lapse = Threads.after(UNCLAIMED.toNanos(), () -> shell.tell((unused, later) -> releaseSpare()));
        engine.roomMade(now);
    }

    private void releaseSpare() {
        if (lapse != null) {
            lapse.cancel(false);
            lapse = null;
        }
        if (spare > 0) {
            large.release(spare);
            spare = 0;
        }
    }

    /** Carries out a step that copies the message, after this event or once there is memory for it. */
    void whenReserved(ReceivedMessage message, Runnable step) {
        if (message.room != null || message.isSmall()) {
            shell.afterEventMayBlock(step);
            return;
        }
        Runnable goOn = () -> {
            message.room = large;
            if (message.forgotten) {
                release(message);
            } else {
                shell.afterEventMayBlock(step);
            }
        };
        if (large.reserve(message.size, asEvent((engine, now) -> goOn.run()))) {
            goOn.run();
        }
    }

    void release(ReceivedMessage message) {
        MemoryBudget budget = message.room;
        if (budget != null) {
            message.room = null;
            budget.release(message.size);
        }
    }

    /** The budget calls back under another queue's lock. */
    private Runnable asEvent(EngineShell.Event event) {
        return () -> Threads.after(0, () -> shell.tell(event));
    }
}
