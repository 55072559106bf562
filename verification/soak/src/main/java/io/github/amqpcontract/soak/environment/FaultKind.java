package io.github.amqpcontract.soak.environment;

import java.util.Random;

/**
 * A kind of fault.
 *
 * @param name as the report and {@code --faults} spell it
 * @param weight how often it comes in each round of the schedule
 * @param explainsRepeats whether it can lose an ack or a confirm
 * @param action causes it, and returns at the moment from which traffic ought to flow again
 */
public record FaultKind(String name, int weight, boolean explainsRepeats, Action action) {
    /** Takes every choice from the given generator, so that a seed repeats it. */
    @FunctionalInterface
    public interface Action {
        void run(Random random) throws Exception;
    }

    /** A failure, after which messages may repeat. */
    public static FaultKind abrupt(String name, int weight, Action action) {
        return new FaultKind(name, weight, true, action);
    }

    /** Something that operators do every day, after which no message may repeat. */
    public static FaultKind graceful(String name, int weight, Action action) {
        return new FaultKind(name, weight, false, action);
    }
}
