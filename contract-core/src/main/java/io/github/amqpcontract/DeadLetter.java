package io.github.amqpcontract;

import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.sensitive.SensitiveValues;
import io.github.amqpcontract.wire.DeathRecord;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A message from a dead-letter queue, with the story that a worker or the broker left on it. Immutable. */
public final class DeadLetter {
    private final Encoded raw;
    /** The broker's latest record of it. A worker strips these from its copies, so one means the broker moved it. */
    private final @Nullable DeathRecord death;

    /** Set without a lock: a race at worst reads the body twice. */
    private volatile @Nullable SensitiveValues sensitive;

    private DeadLetter(Encoded raw) {
        this.raw = raw;
        this.death = DeathRecord.of(raw).stream().findFirst().orElse(null);
    }

    /** Reads a message as it came from the dead-letter queue. */
    public static DeadLetter of(Encoded raw) {
        return new DeadLetter(raw == null ? Encoded.builder("", "").build() : raw);
    }

    /** Why it failed, in the handler's, the decoder's or the broker's words. {@link Sensitive} values are masked. */
    public String reason() {
        Optional<String> lastError = History.text(raw, Names.LAST_ERROR).map(sensitive()::mask);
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

    /** How many attempts at it failed. Where {@link #knownAttempts()} is empty, there were at least this many. */
    public int attempts() {
        if (death == null) {
            return History.count(raw, Names.FAILED_ATTEMPTS);
        }
        return History.retries(raw) + (kind().equals("rejected") || kind().equals("delivery_limit") ? 1 : 0);
    }

    /** Its attempts, if the letter says. The broker does not record how often it delivered one that reached the limit. */
    public OptionalInt knownAttempts() {
        boolean known =
                death == null ? raw.headers().containsKey(Names.FAILED_ATTEMPTS) : !kind().equals("delivery_limit");
        return known ? OptionalInt.of(attempts()) : OptionalInt.empty();
    }

    /** The innermost exception behind its last attempt, as its class and message. {@link Sensitive} values are masked. */
    public Optional<String> rootCause() {
        return fromWorker(Names.ROOT_CAUSE).map(sensitive()::mask);
    }

    /** The first frames of the {@link #rootCause()}, and those in the handler if the stack between them is long. */
    public List<String> frames() {
        return fromWorker(Names.FRAMES).map(text -> text.lines().toList()).orElse(List.of());
    }

    /** The service whose worker gave up on it: its {@code connectionName}, or else its main class or jar. */
    public Optional<String> service() {
        return fromWorker(Names.SERVICE);
    }

    /** The host on which that worker ran. */
    public Optional<String> host() {
        return fromWorker(Names.HOST);
    }

    /** The id of the message whose handler published this one. */
    public Optional<String> causedBy() {
        return History.text(raw, Names.CAUSED_BY);
    }

    /** If the broker moved the letter, what a worker wrote on it is about an earlier death. */
    private Optional<String> fromWorker(String header) {
        return death == null ? History.text(raw, header) : Optional.empty();
    }

    /**
     * The letter as it may be shown, with {@code ***} for the {@link Sensitive} values that its header names. If it names any
     * in a body that is not JSON, that body is hidden whole.
     */
    public DeadLetter masked() {
        return maskedBy(sensitive());
    }

    /** As {@link #masked()}, and also masks what this schema marks, which another language's producer does not name. */
    public DeadLetter masked(Schema<?> schema) {
        return schema == null ? masked() : maskedBy(SensitiveValues.of(schema, raw));
    }

    /** Whether values have been taken out of it. Such a letter is only for showing, and has no {@link #replay()}. */
    public boolean isMasked() {
        return raw.headers().containsKey(Names.MASKED);
    }

    private DeadLetter maskedBy(SensitiveValues values) {
        return values.isEmpty() ? this : new DeadLetter(values.maskedMessage());
    }

    private SensitiveValues sensitive() {
        SensitiveValues known = sensitive;
        if (known == null) {
            known = SensitiveValues.of(SensitivePaths.NONE, raw);
            sensitive = known;
        }
        return known;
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
        return queue().filter(unused -> !History.failedOnStream(raw) && !isMasked())
                .map(queue -> MessageCopy.replay(this, queue));
    }

    @Override
    public String toString() {
        return Text.printable("DeadLetter[" + messageId().orElse("no id") + " from "
                + queue().orElse("an unknown queue") + " after " + attempts() + " attempts: " + reason() + "]");
    }
}
