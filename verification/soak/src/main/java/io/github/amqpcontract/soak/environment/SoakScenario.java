package io.github.amqpcontract.soak.environment;

import io.github.amqpcontract.soak.check.SoakOutcome;
import java.util.List;

/** A workload to run under faults, with its own processes and its own checker. One thread calls it, in this order. */
public interface SoakScenario {
    /** Starts the processes, with {@link SoakEnvironment#spawn}. */
    void start(SoakEnvironment environment) throws Exception;

    /** The faults to draw from: usually {@link CommonFaults#of}, and kills of the scenario's own processes. */
    List<FaultKind> faults(SoakEnvironment environment);

    /** Stops making work, waits until what was made is done, stops the processes and checks the outcome. */
    SoakOutcome finish(SoakEnvironment environment) throws Exception;
}
