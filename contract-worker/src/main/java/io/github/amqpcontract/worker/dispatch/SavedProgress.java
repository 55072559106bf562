package io.github.amqpcontract.worker.dispatch;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far the deliveries had got that we handed back to stay within the ack timeout. Attempts that wait in the worker leave
 * no mark on a message, so without this, one that always fails could begin afresh for ever.
 */
final class SavedProgress<M> {
    private record Progress(int attempt, @Nullable Object half) {}

    private final EngineEffects<M> effects;
    private final Map<Object, Progress> saved = new HashMap<>();

    SavedProgress(EngineEffects<M> effects) {
        this.effects = effects;
    }

    /** In place of what was saved before. */
    void save(Collection<InFlightDelivery<M>> held) {
        saved.clear();
        for (InFlightDelivery<M> delivery : held) {
            if (delivery.attempt > 1 || delivery.half != null) {
                saved.put(effects.identify(delivery), new Progress(delivery.attempt, delivery.half));
            }
        }
    }

    void restore(InFlightDelivery<M> delivery) {
        Progress progress = saved.isEmpty() ? null : saved.remove(effects.identify(delivery));
        if (progress != null) {
            delivery.attempt = Math.max(delivery.attempt, progress.attempt);
            delivery.half = progress.half;
        }
    }
}
