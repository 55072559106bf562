package io.github.amqpcontract.workflow;

import io.github.amqpcontract.Outgoing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a transition decides: the next state, the messages to send and how long to wait. It all commits together or not at
 * all. Making a step does nothing and never throws, and one that makes no sense is a Defect when it is applied. Immutable.
 *
 * @param <S> the state
 */
public final class Step<S> {
    private final S state;
    private final boolean end;
    private final List<Outgoing<?>> messages;
    private final @Nullable Duration timeout;
    private final boolean wasGivenNull;

    private Step(S state, boolean end, List<Outgoing<?>> messages, @Nullable Duration timeout, boolean wasGivenNull) {
        this.state = state;
        this.end = end;
        this.messages = messages;
        this.timeout = timeout;
        this.wasGivenNull = wasGivenNull;
    }

    /** Waits in this state, which must have a transition. */
    public static <S> Step<S> to(S state) {
        return new Step<>(state, false, List.of(), null, state == null);
    }

    /** Ends the instance in this state. It is kept for a time, so that a late message is known to be late. */
    public static <S> Step<S> end(S state) {
        return new Step<>(state, true, List.of(), null, state == null);
    }

    /**
     * Adds a message to the outbox. An instance's messages go out in the order in which they were added, but those of a
     * partitioned route keep the order of their partition key.
     */
    public Step<S> send(Outgoing<?> message) {
        return sendAll(Collections.singletonList(message));
    }

    /** As {@link #send}, for each of these. */
    public Step<S> sendAll(List<? extends Outgoing<?>> more) {
        if (more == null || more.stream().anyMatch(message -> message == null)) {
            return new Step<>(state, end, messages, timeout, true);
        }
        List<Outgoing<?>> all = new ArrayList<>(messages);
        all.addAll(more);
        return new Step<>(state, end, Collections.unmodifiableList(all), timeout, wasGivenNull);
    }

    /**
     * Runs the state's {@code onTimeout} after this time, from zero to 100 years, unless the instance has left the state
     * by then. A step for a message that stays in the same class of state, and gives no timeout, keeps the one that is running.
     */
    public Step<S> timeout(Duration timeout) {
        return new Step<>(state, end, messages, timeout, wasGivenNull || timeout == null);
    }

    public S state() {
        return state;
    }

    public boolean isEnd() {
        return end;
    }

    public List<Outgoing<?>> messages() {
        return messages;
    }

    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }

    boolean wasGivenNull() {
        return wasGivenNull;
    }

    /** Leaves out what the state holds, which may be private. */
    @Override
    public String toString() {
        return "Step[" + (end ? "end in " : "to ")
                + (state == null ? null : state.getClass().getSimpleName()) + ", sending " + messages
                + (timeout == null ? "" : ", timeout " + timeout) + "]";
    }
}
