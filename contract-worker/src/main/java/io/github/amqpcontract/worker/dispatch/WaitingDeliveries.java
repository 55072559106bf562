package io.github.amqpcontract.worker.dispatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of one channel's deliveries runs next.
 *
 * <p>A suspect is a message that may have been killing workers. Suspects run first and one at a time, and nothing else
 * begins meanwhile, so that a crash counts against the right message.
 */
final class WaitingDeliveries<M> {
    private final ArrayDeque<InFlightDelivery<M>> withoutKey = new ArrayDeque<>();
    private final ArrayDeque<InFlightDelivery<M>> ready = new ArrayDeque<>();
    private final ArrayDeque<InFlightDelivery<M>> suspects = new ArrayDeque<>();

    /** For each key that has a delivery under way, those behind that one. */
    private final Map<Object, ArrayDeque<InFlightDelivery<M>>> behind = new HashMap<>();

    private boolean findingKey;
    private @Nullable InFlightDelivery<M> runningSuspect;

    /** Keys are found for one delivery at a time, in queue order. */
    void addWithoutKey(InFlightDelivery<M> delivery) {
        withoutKey.add(delivery);
    }

    /** For a delivery whose key is known, or that needs none. */
    void add(InFlightDelivery<M> delivery) {
        ArrayDeque<InFlightDelivery<M>> followers = delivery.key == null ? null : holdKey(delivery.key);
        (followers != null ? followers : delivery.suspect ? suspects : ready).add(delivery);
    }

    /** For a delivery that has waited out a delay. It has kept its key's turn. */
    void addAgain(InFlightDelivery<M> delivery) {
        (delivery.suspect ? suspects : ready).addFirst(delivery);
    }

    /** Takes the key's turn if it is free, and otherwise gives the line to join. */
    @CanIgnoreReturnValue
    @Nullable
    ArrayDeque<InFlightDelivery<M>> holdKey(Object key) {
        return behind.putIfAbsent(key, new ArrayDeque<>(1));
    }

    void releaseKey(Object key) {
        InFlightDelivery<M> next = Objects.requireNonNull(behind.get(key)).poll();
        if (next == null) {
            behind.remove(key);
        } else {
            ready.add(next);
        }
    }

    boolean hasSuspect() {
        return runningSuspect != null || !suspects.isEmpty();
    }

    /** The delivery whose turn it is. */
    @Nullable
    InFlightDelivery<M> peek() {
        if (hasSuspect()) {
            return runningSuspect == null ? suspects.peek() : null;
        }
        return !ready.isEmpty() || findingKey ? ready.peek() : withoutKey.peek();
    }

    /** The same, among those that are allowed. */
    @Nullable
    InFlightDelivery<M> peek(Predicate<InFlightDelivery<M>> allowed) {
        if (hasSuspect()) {
            return peek();
        }
        return Stream.concat(ready.stream(), withoutKey.stream().limit(findingKey ? 0 : 1))
                .filter(allowed)
                .findFirst()
                .orElse(null);
    }

    /** Starts on what {@link #peek} gave. A delivery keeps its place in line while its key is being found. */
    HandlerTask<M> take(InFlightDelivery<M> next, Runnable interrupt) {
        boolean needsKey = withoutKey.peek() == next;
        if (needsKey) {
            findingKey = true;
        } else if (next.suspect) {
            runningSuspect = suspects.remove();
        } else {
            ready.remove(next);
        }
        return new HandlerTask<>(next, needsKey, interrupt);
    }

    void keyFound() {
        findingKey = false;
        add(withoutKey.remove());
    }

    /** The search for a key has failed for now, and may begin again. */
    void findKeyAgain() {
        findingKey = false;
    }

    void attemptEnded(InFlightDelivery<M> delivery) {
        if (runningSuspect == delivery) {
            runningSuspect = null;
        }
    }
}
