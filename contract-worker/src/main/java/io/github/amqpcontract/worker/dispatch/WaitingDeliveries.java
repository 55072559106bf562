package io.github.amqpcontract.worker.dispatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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

    /** For a delivery that is to be tried again. It has kept its key's turn. */
    void addAgain(InFlightDelivery<M> delivery, boolean first) {
        ArrayDeque<InFlightDelivery<M>> line = delivery.suspect ? suspects : ready;
        if (first) {
            line.addFirst(delivery);
        } else {
            line.addLast(delivery);
        }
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

    /** Whether this suspect would be next, being nearer to the delivery limit than the one that is. */
    boolean outranksSuspects(InFlightDelivery<M> delivery) {
        return runningSuspect == null && (suspects.isEmpty() || suspects.element().returns < delivery.returns);
    }

    /** Takes the next suspect out of line, if it is such a one. */
    @Nullable
    InFlightDelivery<M> removeNextSuspect(Predicate<InFlightDelivery<M>> wanted) {
        return !suspects.isEmpty() && wanted.test(suspects.element()) ? suspects.remove() : null;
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

    /** The delivery whose key is to be found next, while others are held back. */
    @Nullable
    InFlightDelivery<M> peekWithoutKey() {
        return findingKey || hasSuspect() ? null : withoutKey.peek();
    }

    boolean needsKey(InFlightDelivery<M> delivery) {
        return withoutKey.peek() == delivery;
    }

    boolean hasWithoutKey() {
        return !withoutKey.isEmpty();
    }

    int readyCount() {
        return ready.size();
    }

    /** The first and others that belong with it, oldest first, up to one for which there is no memory. */
    List<InFlightDelivery<M>> readyWith(
            InFlightDelivery<M> first,
            int most,
            Predicate<InFlightDelivery<M>> belongs,
            Predicate<InFlightDelivery<M>> getsMemory) {
        List<InFlightDelivery<M>> batch = new ArrayList<>(List.of(first));
        for (InFlightDelivery<M> other : ready) {
            if (other != first && belongs.test(other)) {
                if (batch.size() == most || !getsMemory.test(other)) {
                    break;
                }
                batch.add(other);
            }
        }
        batch.sort(Comparator.comparingLong(each -> each.tag));
        return batch;
    }

    /** Starts on what {@link #peek} or {@link #readyWith} gave. A delivery keeps its place in line while its key is being found. */
    void take(List<InFlightDelivery<M>> taken) {
        InFlightDelivery<M> first = taken.get(0);
        if (taken.size() > 1) {
            Set<InFlightDelivery<M>> all = new HashSet<>(taken);
            ready.removeIf(all::contains);
        } else if (needsKey(first)) {
            findingKey = true;
        } else if (first.suspect) {
            runningSuspect = suspects.remove();
        } else {
            ready.remove(first);
        }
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
