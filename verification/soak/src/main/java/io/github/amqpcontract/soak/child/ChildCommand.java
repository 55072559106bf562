package io.github.amqpcontract.soak.child;

/** What the soak can ask of a running process. */
public enum ChildCommand {
    /** Does nothing, so its answer shows that the process has started. */
    PING,
    PAUSE,
    RESUME,
    /** Closes the worker and starts a new one in the same JVM. */
    RESTART,
    /** Makes some handlers slow, so that the worker holds messages that it has not begun. */
    WORK_SLOWLY,
    /** Makes some handlers postpone every message, as they would while their database is down. */
    POSTPONE_WORK,
    /** Makes some handlers fail every message, as they would while a service that they call is down. */
    FAIL_WORK,
    /** Makes the handlers of the troubled queues far slower than their messages come. */
    CRAWL,
    /** Makes the handlers of the troubled queues fail every message, some by throwing. */
    BREAK_DOWN,
    WORK_NORMALLY,
    /** From the next restart, the troubled queues have one handler each, a breaker, and an ack timeout of a second. */
    SCALE_TIME,
    /** From the next restart, they have their usual options. */
    USE_REAL_TIME,
    /** Publishes more large bodies than a worker's heap can hold. */
    SEND_BURST
}
