package io.github.amqpcontract.worker;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.Text;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a worker did with one attempt at a message, whether or not a handler ever saw it. Immutable. */
public final class Settlement {
    private final Action action;
    private final Queue queue;
    private final Encoded raw;
    private final int attempt;
    private final @Nullable HandlerError error;
    private final InetSocketAddress broker;

    Settlement(
            Action action,
            Queue queue,
            Encoded raw,
            int attempt,
            @Nullable HandlerError error,
            InetSocketAddress broker) {
        this.broker = broker;
        this.action = action;
        this.queue = queue;
        this.raw = raw;
        this.attempt = attempt;
        this.error = error;
    }

    public Action action() {
        return action;
    }

    /** As the contract gives it, also where the message came from one of its partitions. */
    public Queue queue() {
        return queue;
    }

    /** The message as it arrived. */
    public Encoded raw() {
        return raw;
    }

    /** From 1. */
    public int attempt() {
        return attempt;
    }

    /** The host and port of the broker that delivered the message, unresolved. */
    public Optional<InetSocketAddress> broker() {
        return Optional.of(broker);
    }

    /** Why the attempt failed or was postponed, if it was. */
    public Optional<HandlerError> error() {
        return Optional.ofNullable(error);
    }

    /** For a message that was dead-lettered or dropped, the {@code kind()} of its dead letter. */
    public Optional<String> failureKind() {
        return error().filter(any -> action == Action.DEAD_LETTERED || action == Action.DROPPED)
                .map(last -> last.kind().label());
    }

    @Override
    public String toString() {
        return Text.printable(action + " " + raw.messageId().orElse("a message with no id") + " on " + queue);
    }

    /** Compare with {@code ==}. Later versions may add actions. */
    public static final class Action {
        /** Its handler returned Ok, and it was acked. */
        public static final Action HANDLED = new Action("HANDLED");

        /** It was acked with nothing done, because it had been handled before. See {@link Delivery#markRepeat}. */
        public static final Action REPEAT = new Action("REPEAT");

        /** It will be tried again, and has used no attempt. See {@link Handler#postpone}. */
        public static final Action POSTPONED = new Action("POSTPONED");

        /** Its retry was confirmed by the broker, or waits in place. */
        public static final Action RETRIED = new Action("RETRIED");

        /** It gets no further attempt, and has gone to the queue's dead-letter exchange. */
        public static final Action DEAD_LETTERED = new Action("DEAD_LETTERED");

        /** It failed on a queue that says {@code dropPoison()}. */
        public static final Action DROPPED = new Action("DROPPED");

        private final String name;

        private Action(String name) {
            this.name = name;
        }

        public String name() {
            return name;
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
