package io.github.amqpcontract.soak;

import io.github.amqpcontract.soak.environment.FaultKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/**
 * The faults that a seed stands for. They are dealt from a shuffled deck, so that each round holds every kind. The
 * same seed gives the same faults, victims and lengths; how they fall among the messages still varies.
 */
final class FaultSchedule {
    /**
     * One step.
     *
     * @param seed for the fault's own choices
     * @param pauseMillis the calm before it
     * @param awaitsRecovery false if the next fault strikes while the processes are still recovering from this one
     */
    record Step(FaultKind kind, long seed, int pauseMillis, boolean awaitsRecovery) {}

    private final List<FaultKind> kinds;
    private final Random random;
    private final Deque<FaultKind> deck = new ArrayDeque<>();

    FaultSchedule(List<FaultKind> kinds, long seed) {
        this.kinds = kinds;
        this.random = new Random(seed);
    }

    Step next() {
        if (deck.isEmpty()) {
            List<FaultKind> round = new ArrayList<>();
            kinds.forEach(kind -> round.addAll(Collections.nCopies(kind.weight(), kind)));
            Collections.shuffle(round, random);
            deck.addAll(round);
        }
        return new Step(deck.remove(), random.nextLong(), random.nextInt(50, 1000), random.nextInt(5) > 0);
    }
}
