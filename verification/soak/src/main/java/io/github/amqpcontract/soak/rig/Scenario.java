package io.github.amqpcontract.soak.rig;

import io.github.amqpcontract.soak.check.Tally;
import java.util.List;

/** A workload to run under faults, with its own processes and its own checker. One thread calls it, in this order. */
public interface Scenario {
    /** Starts the processes, with {@link Rig#spawn}. */
    void start(Rig rig) throws Exception;

    /** The faults to draw from: usually {@link Disruptions#common}, and kills of the scenario's own processes. */
    List<Disruption> disruptions(Rig rig);

    /** Stops making work, waits until what was made is done, stops the processes and checks the outcome. */
    Tally finish(Rig rig) throws Exception;
}
