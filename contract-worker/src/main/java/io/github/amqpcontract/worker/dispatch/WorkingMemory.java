package io.github.amqpcontract.worker.dispatch;

/** One queue's share of the memory for working on large messages. It asks for one delivery's worth at a time. */
final class WorkingMemory {
    private final EngineEffects<?> effects;
    private boolean waiting;

    /** Reserved after a wait, for whichever delivery is next by then. */
    private long spare;

    WorkingMemory(EngineEffects<?> effects) {
        this.effects = effects;
    }

    boolean isWaiting() {
        return waiting;
    }

    /** Whether there is no point in trying {@link #reserve} yet. */
    boolean holdsUp(InFlightDelivery<?> delivery) {
        return waiting && needs(delivery);
    }

    /** Whether the delivery has its memory now. */
    boolean reserve(InFlightDelivery<?> delivery) {
        if (!needs(delivery)) {
            return true;
        }
        if (spare >= delivery.workingBytes) {
            spare -= delivery.workingBytes;
            delivery.hasMemory = true;
            releaseSpare();
        } else if (!waiting) {
            releaseSpare();
            delivery.hasMemory = effects.reserveMemory(delivery.workingBytes);
            waiting = !delivery.hasMemory;
        }
        return delivery.hasMemory;
    }

    void reserved(long bytes) {
        waiting = false;
        spare += bytes;
    }

    void release(InFlightDelivery<?> delivery) {
        if (delivery.hasMemory) {
            delivery.hasMemory = false;
            effects.releaseMemory(delivery.workingBytes);
        }
    }

    void releaseSpare() {
        long bytes = spare;
        if (bytes > 0) {
            spare = 0;
            effects.releaseMemory(bytes);
        }
    }

    private static boolean needs(InFlightDelivery<?> delivery) {
        return delivery.workingBytes > 0 && !delivery.hasMemory;
    }
}
