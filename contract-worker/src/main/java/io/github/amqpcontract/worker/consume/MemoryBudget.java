package io.github.amqpcontract.worker.consume;

import java.util.ArrayDeque;

/** A number of bytes to share. Requests are served in order, and one that is larger than the budget is served alone. */
final class MemoryBudget {
    /** Decoding takes several times a message's size, so this share of the heap stands for about half of it. */
    static final MemoryBudget WORKING = new MemoryBudget(Runtime.getRuntime().maxMemory() / 12);

    /** For messages that wait their turn. */
    static final MemoryBudget WAITING = new MemoryBudget(Runtime.getRuntime().maxMemory() / 16);

    /** For the small messages of running batches, which the concurrency alone does not bound. */
    static final MemoryBudget BATCHED = new MemoryBudget(Runtime.getRuntime().maxMemory() / 24);

    private record Waiter(long bytes, Runnable reserved) {}

    private final long limit;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
    private long used;

    MemoryBudget(long limit) {
        this.limit = limit;
    }

    /** True if they are reserved now. Otherwise {@code reserved} runs when they are. It must not block. */
    synchronized boolean reserve(long bytes, Runnable reserved) {
        if (waiters.isEmpty() && tryReserve(bytes, true)) {
            return true;
        }
        waiters.add(new Waiter(bytes, reserved));
        return false;
    }

    /** Never waits, and passes no request that does. */
    synchronized boolean tryReserveInTurn(long bytes) {
        return waiters.isEmpty() && tryReserve(bytes, false);
    }

    /** Never waits. {@code evenIfTooLarge} allows more than the whole budget, while none of it is used. */
    synchronized boolean tryReserve(long bytes, boolean evenIfTooLarge) {
        boolean fits = used + bytes <= limit || (evenIfTooLarge && used == 0);
        used += fits ? bytes : 0;
        return fits;
    }

    synchronized void release(long bytes) {
        used -= bytes;
        while (!waiters.isEmpty() && tryReserve(waiters.element().bytes(), true)) {
            waiters.remove().reserved().run();
        }
    }

    synchronized long used() {
        return used;
    }
}
