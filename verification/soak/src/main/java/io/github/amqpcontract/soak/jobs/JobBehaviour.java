package io.github.amqpcontract.soak.jobs;

import java.util.Optional;

/** What a job asks its handler to do. The publisher chooses, so that the checker knows which jobs are healthy. */
public enum JobBehaviour {
    SUCCEED,
    /** Lets later jobs overtake it, which is where an ack for many could cover too much. */
    SUCCEED_SLOWLY,
    FAIL_ONCE,
    FAIL_ALWAYS,
    REJECT,
    THROW,
    /** Halts the JVM that handles it. */
    HALT,
    /** Ends the stream, so that its readers can say when they have read it all. */
    END_STREAM;

    /** A prime, so that every publisher and queue gets each behaviour. */
    private static final int CYCLE = 499;

    static JobBehaviour of(int number) {
        return switch (number % CYCLE) {
            case 0 -> THROW;
            case 100 -> REJECT;
            case 200 -> FAIL_ALWAYS;
            case 50, 150, 250, 350, 450 -> FAIL_ONCE;
            case 300, 400 -> SUCCEED_SLOWLY;
            default -> SUCCEED;
        };
    }

    /** As {@link #of}, but the job always succeeds in the end. */
    static JobBehaviour healthy(int number) {
        return of(number).failureKind().isPresent() ? SUCCEED : of(number);
    }

    /** The {@code x-failure-kind} of the dead letter that such a job must become. */
    Optional<String> failureKind() {
        return switch (this) {
            case THROW -> Optional.of("defect");
            case REJECT -> Optional.of("rejected");
            case FAIL_ALWAYS -> Optional.of("exhausted");
            case HALT -> Optional.of("crashed");
            default -> Optional.empty();
        };
    }
}
