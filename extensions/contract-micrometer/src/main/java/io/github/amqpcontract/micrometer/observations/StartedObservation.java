package io.github.amqpcontract.micrometer.observations;

import io.github.amqpcontract.worker.async.ThreadContext;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
import io.micrometer.observation.Observation;
import java.util.function.Supplier;

/** An observation between its start and its stop, which may come on another thread. */
record StartedObservation(Observation observation, ObservationStarter starter) {
    /** The observation is current on this thread while the work runs. */
    <R> R around(Supplier<R> work) {
        try (ThreadContext.Exit unused = enter()) {
            return work.get();
        }
    }

    ThreadContext.Exit enter() {
        Observation.Scope scope = open();
        return () -> starter.attempt(scope::close);
    }

    void stop(OperationOutcome outcome) {
        observation.lowCardinalityKeyValue("outcome", outcome.name());
        OperationOutcome.Failure failure = outcome.failure();
        if (failure != null) {
            Throwable cause = failure.cause();
            starter.attempt(() -> observation.error(
                    failure.defect() && cause != null ? cause : new ObservedFailure(failure.reason(), cause)));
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
