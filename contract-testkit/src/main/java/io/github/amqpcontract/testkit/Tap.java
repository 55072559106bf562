package io.github.amqpcontract.testkit;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Encoded;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Copies of an event's messages, in the order of their arrival, from the moment of {@link TestBroker#tap}. A message
 * that breaks the event's schema fails the call that meets it. Thread-safe.
 *
 * @param <T> the event's payload
 */
public final class Tap<T> {
    private final DirectConnection direct;
    private final ConditionWaiter waits;
    private final String queue;
    private final String event;
    private final Function<Encoded, T> decoder;
    private final List<T> received = new ArrayList<>();
    private int awaited;

    Tap(DirectConnection direct, ConditionWaiter waits, String queue, String event, Function<Encoded, T> decoder) {
        this.direct = direct;
        this.waits = waits;
        this.queue = queue;
        this.event = event;
        this.decoder = decoder;
    }

    /** Waits for the next payload that no {@code await} has returned yet. */
    @CanIgnoreReturnValue
    public T await() {
        return await(1).get(0);
    }

    /** Waits for the next {@code count} payloads that no {@code await} has returned yet. */
    @CanIgnoreReturnValue
    public synchronized List<T> await(int count) {
        waits.until(
                () -> fetch() - awaited >= count,
                () -> count + " of " + event + ", and " + (received.size() - awaited) + " came");
        awaited += count;
        return List.copyOf(received.subList(awaited - count, awaited));
    }

    /** Every payload so far, awaited or not, including all whose publishing has been confirmed. */
    public synchronized List<T> received() {
        fetch();
        return List.copyOf(received);
    }

    private int fetch() {
        direct.take(queue, Integer.MAX_VALUE)
                .orElse(List.of())
                .forEach(message -> received.add(decoder.apply(message)));
        return received.size();
    }
}
