package io.github.amqpcontract.wire;

import java.util.Locale;

/**
 * How far the broker is with replacing a queue. Each step after the first is recorded by an exchange that nothing is routed
 * through, because no policy expires an exchange and no declaration removes one. The names are a stored format.
 */
public enum MigrationStep {
    /** Everything goes to the old queue. */
    WAITING,
    /** The bindings are {@code migrate}'s to move, and nobody else declares them. Direct publishers turn to the new queue. */
    BEGUN,
    /** Everything goes to the new queue. What must keep its order waits there until the old queue has been worked off. */
    SWITCHED,
    /** What the old queue held at the switch is finished. It still gets retries, and what earlier releases address to it. */
    DRAINED,
    /** Nobody declares or consumes the old queue. */
    RETIRED;

    public boolean isAtLeast(MigrationStep other) {
        return compareTo(other) >= 0;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
