package io.github.amqpcontract.worker.dispatch;

import java.time.Duration;

/** The engine's one timer. Whatever waits for a time asks again after each firing. */
final class EngineTimer {
    /** About 70 years: as good as never, and safe from overflow. */
    private static final long FURTHEST = Long.MAX_VALUE / 4;

    private final EngineEffects<?> effects;
    private long setFor = Long.MAX_VALUE;

    EngineTimer(EngineEffects<?> effects) {
        this.effects = effects;
    }

    static long after(long now, Duration delay) {
        return now + (delay.toSeconds() < FURTHEST / 1_000_000_000 ? delay.toNanos() : FURTHEST);
    }

    /** Whether that time has come. If it has not, the timer fires by then. */
    boolean hasReached(long at, long now) {
        if (now < at) {
            fireBy(at);
        }
        return now >= at;
    }

    void fireBy(long at) {
        if (at < setFor) {
            setFor = at;
            effects.setTimer(at);
        }
    }

    void fired() {
        setFor = Long.MAX_VALUE;
    }
}
