package io.github.amqpcontract.worker.settle;

/** How carefully a delivery is tried, given that it may be what has been killing workers. From the least to the most. */
public enum Caution {
    NONE,
    /** It keeps coming back, and waits until the crash notes have been read. */
    UNKNOWN,
    /** Each try is noted first, so that a crash leaves a trace. It runs beside any others. */
    NOTED,
    /** A noted try of it never ended. It joins no batch, and runs beside no other suspect. */
    SUSPECT,
    /** As a suspect, and the other handlers of the process make way for it. */
    ALONE,
    /** It keeps coming back, and no notes can be kept. It runs alone, in its place in line. */
    BLIND,
    /** It is dead-lettered without being read again. */
    CONDEMNED;

    public boolean isNoted() {
        return this == NOTED || this == SUSPECT || this == ALONE;
    }

    public boolean isSuspect() {
        return compareTo(SUSPECT) >= 0;
    }

    public boolean runsAlone() {
        return this == ALONE || this == BLIND;
    }
}
