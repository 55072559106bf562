package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.dispatch.InFlightDelivery.Stage;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What this process knew of the deliveries that a partition's last channel held. A retry that waits in the worker leaves no
 * mark on its message, so without this, one that always fails would begin afresh after each hand-back.
 */
final class SavedProgress<M> {
    /** A classic queue counts no further than one return, so {@code leastUnexplained} keeps the latest from being lost. */
    private record Progress(
            int attempt,
            long wakeAt,
            int explainedReturns,
            int leastUnexplained,
            @Nullable Object half,
            CircuitBreaker.@Nullable Streak failedIn,
            int outages) {}

    private final EngineEffects<M> effects;
    private final Map<String, Progress> saved = new HashMap<>();

    SavedProgress(EngineEffects<M> effects) {
        this.effects = effects;
    }

    /** In place of what was saved before. Only a delivery that was running can be to blame for a channel that was lost. */
    void save(Collection<InFlightDelivery<M>> held, boolean handedBack) {
        if (!held.isEmpty()) {
            saved.clear();
        }
        for (InFlightDelivery<M> each : held) {
            boolean blameless = handedBack || each.stage != Stage.RUNNING;
            saved.put(
                    effects.identify(each),
                    new Progress(
                            each.attempt,
                            each.stage == Stage.DELAYED ? each.wakeAt : 0,
                            each.explainedReturns + (blameless ? 1 : 0),
                            blameless ? 0 : 1,
                            each.half,
                            each.failedIn,
                            each.outages));
        }
    }

    void restore(InFlightDelivery<M> delivery) {
        Progress progress = saved.isEmpty() ? null : saved.remove(effects.identify(delivery));
        if (progress != null) {
            delivery.attempt = progress.attempt;
            delivery.wakeAt = progress.wakeAt;
            delivery.explainedReturns =
                    Math.max(0, Math.min(progress.explainedReturns, delivery.returns - progress.leastUnexplained));
            delivery.half = progress.half;
            delivery.failedIn = progress.failedIn;
            delivery.outages = progress.outages;
        }
    }
}
