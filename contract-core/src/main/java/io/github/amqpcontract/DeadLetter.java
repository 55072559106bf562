package io.github.amqpcontract;

import io.github.amqpcontract.wire.DeathRecord;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Text;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A message from a dead-letter queue, with the story that a worker or the broker left on it. Immutable. */
public final class DeadLetter {
    private final Encoded raw;
    /** The broker's latest record of it. A worker strips these from its copies, so one means the broker moved it. */
    private final @Nullable DeathRecord death;

    private DeadLetter(Encoded raw) {
        this.raw = raw;
        this.death = DeathRecord.of(raw).stream().findFirst().orElse(null);
    }

    /** Reads a message as it came from the dead-letter queue. */
    public static DeadLetter of(Encoded raw) {
        return new DeadLetter(raw == null ? Encoded.builder("", "").build() : raw);
    }

    /** Why it failed, in the handler's, the decoder's or the broker's words. */
    public String reason() {
        Optional<String> lastError = History.text(raw, Names.LAST_ERROR);
        if (death == null) {
            return lastError.orElse("no reason was recorded");
        }
        String reason = switch (kind()) {
            case "expired" -> "expired: it outlived its time to live";
            case "maxlen" -> "maxlen: the queue was full and pushed it out";
            case "delivery_limit" -> "delivery_limit: it was delivered too often without being settled";
            default -> kind() + ": a consumer refused it";
        };
        return reason + lastError.map(error -> " (last error: " + error + ")").orElse("");
    }

    /**
     * The kind of failure. From a worker: {@code rejected}, {@code exhausted}, {@code defect}, {@code invalid},
     * {@code unmatched} or {@code crashed}. From the broker: {@code expired}, {@code maxlen}, {@code delivery_limit} or
     * {@code rejected}. Otherwise {@code unknown}.
     */
    public String kind() {
        return (death == null ? History.text(raw, Names.FAILURE_KIND) : death.reason()).orElse("unknown");
    }

    /** The queue on which it failed. */
    public Optional<String> queue() {
        return death == null ? History.text(raw, Names.FAILED_QUEUE) : death.queue();
    }

    /** How many attempts at it failed. */
    public int attempts() {
        return death == null ? History.count(raw, Names.FAILED_ATTEMPTS) : History.retries(raw);
    }

    /** When it was dead-lettered. */
    public Optional<Instant> time() {
        if (death != null) {
            return death.time();
        }
        return raw.headers().get(Names.FAILED_AT) instanceof Number millis
                ? Optional.of(Instant.ofEpochMilli(millis.longValue()))
                : Optional.empty();
    }

    public Optional<String> messageId() {
        return raw.messageId();
    }

    /** The key that it was first published with. */
    public String routingKey() {
        Optional<String> recorded = Optional.ofNullable(death).flatMap(DeathRecord::routingKey);
        return History.text(raw, Names.ORIGINAL_KEY).or(() -> recorded).orElse(raw.routingKey());
    }

    /** The exchange that it was first published to. A TypeScript worker's retry does not keep that. */
    public Optional<String> exchange() {
        return History.text(raw, Names.ORIGINAL_KEY).isPresent()
                ? History.text(raw, Names.ORIGINAL_EXCHANGE)
                : Optional.ofNullable(death)
                        .flatMap(DeathRecord::exchange)
                        .map(name -> DelayHeaders.exchangeBehind(raw, name));
    }

    /** The message as it came from the dead-letter queue. {@link Schema#decode} gives its payload. */
    public Encoded raw() {
        return raw;
    }

    /**
     * A copy that goes to the queue on which it failed and to no other, with its id, body and first key, and with its
     * attempts reset. Empty if the letter does not name that queue, or says that it is a stream: every reader of a
     * stream would get the copy.
     */
    public Optional<Encoded> replay() {
        return queue().filter(unused -> !History.failedOnStream(raw)).map(queue -> MessageCopy.replay(this, queue));
    }

    @Override
    public String toString() {
        return Text.printable("DeadLetter[" + messageId().orElse("no id") + " from "
                + queue().orElse("an unknown queue") + " after " + attempts() + " attempts: " + reason() + "]");
    }
}
