package io.github.amqpcontract.micrometer.observations;

import io.micrometer.observation.Observation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An observation between its start and its stop, which may come on another thread. */
record StartedObservation(Observation observation, ObservationStarter starter) {
    /** The observation is current on this thread while the work runs. */
    <R> R around(Supplier<R> work) {
        Observation.Scope scope = open();
        try {
            return work.get();
        } finally {
            starter.attempt(scope::close);
        }
    }

    void stop(String outcome, @Nullable Throwable failure) {
        observation.lowCardinalityKeyValue("outcome", outcome);
        if (failure != null) {
            starter.attempt(() -> observation.error(failure));
        }
        stop();
    }

    void stop() {
        starter.attempt(observation::stop);
    }

    private Observation.Scope open() {
        try {
            return observation.openScope();
        } catch (RuntimeException thrown) {
            starter.warn(thrown);
            // The scope is current before the handlers hear of it, and would stay so on this thread.
            Observation.Scope current = observation.getObservationRegistry().getCurrentObservationScope();
            return current != null && observation.equals(current.getCurrentObservation())
                    ? current
                    : Observation.Scope.NOOP;
        }
    }
}
