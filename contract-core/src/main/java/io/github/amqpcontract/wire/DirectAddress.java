package io.github.amqpcontract.wire;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Route;
import java.util.Optional;

/** Reads and changes the queue that a message goes straight to, at once or after a delay. */
public final class DirectAddress {
    private DirectAddress() {}

    /** Empty if an exchange routes the message. */
    public static Optional<String> of(Encoded message) {
        return message.exchange().isEmpty() || isDelayed(message)
                ? Optional.of(message.routingKey())
                : Optional.empty();
    }

    /** The same message for another queue, with no trace of having been {@linkplain #stored stored}. */
    public static Encoded to(String queue, Encoded message) {
        Encoded.Builder copy = message.toBuilder().removeHeader(Replacement.REPLACED_BY);
        return message.exchange().isEmpty()
                ? copy.to("", queue).build()
                : copy.to(DelayNames.entrance("", queue), queue)
                        .header(DelayHeaders.KEY, queue)
                        .header(DelayHeaders.ROUTE, queue)
                        .build();
    }

    /**
     * The message as it is kept for a process of any release to publish. If its queue replaces another, it is addressed to the
     * old one, which is all that a rolled-back release knows, and names the new one in a header for later releases.
     */
    public static Encoded stored(Route<?> route, Encoded message) {
        if (!(route instanceof Command<?> command) || !message.exchange().isEmpty()) {
            return message;
        }
        return command.queue()
                .replaced()
                .map(old -> message.toBuilder()
                        .to("", old.name())
                        .header(Replacement.REPLACED_BY, command.queue().name())
                        .build())
                .orElse(message);
    }

    private static boolean isDelayed(Encoded message) {
        return "".equals(message.headers().get(DelayHeaders.EXCHANGE))
                && message.exchange().equals(DelayNames.entrance("", message.routingKey()));
    }
}
