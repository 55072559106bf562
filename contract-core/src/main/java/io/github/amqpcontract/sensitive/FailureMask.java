package io.github.amqpcontract.sensitive;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Schema;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes the sensitive values of the messages that an attempt had in hand out of its reasons and exceptions. A batch's
 * failure may quote any of its messages, and is masked only once for all of them. For one thread.
 */
public final class FailureMask {
    /** A body that was decoded has passed the reader's own limit. */
    public static final int ANY_SIZE = Integer.MAX_VALUE - 8;

    /** Null if there was no memory to find them. */
    private final @Nullable List<String> values;

    private final Map<String, String> texts = new HashMap<>();
    private final IdentityHashMap<Throwable, Throwable> exceptions = new IdentityHashMap<>();

    private FailureMask(@Nullable List<String> values) {
        this.values = values;
    }

    /** For messages that this schema has decoded or encoded. */
    public static FailureMask of(Schema<?> schema, List<Encoded> messages) {
        return of(schema, messages, ANY_SIZE);
    }

    /**
     * For messages that this schema may have refused.
     *
     * @param maxInflated the size past which the reader did not inflate a body, and so cannot have quoted it
     */
    public static FailureMask of(Schema<?> schema, List<Encoded> messages, int maxInflated) {
        SensitivePaths paths = SensitivePaths.of(schema);
        try {
            return new FailureMask(messages.stream()
                    .flatMap(message -> SensitiveValues.of(paths, message, maxInflated).values().stream())
                    .toList());
        } catch (OutOfMemoryError shortage) {
            return new FailureMask(null);
        }
    }

    public boolean hidesNothing() {
        return values != null && values.isEmpty();
    }

    public String apply(String text) {
        List<String> known = values;
        return known == null ? SensitiveValues.MASK : texts.computeIfAbsent(text, own -> TextMask.apply(own, known));
    }

    /** The exception itself if it quotes no value, and otherwise a stand-in. */
    public Optional<Throwable> apply(Optional<Throwable> exception) {
        return hidesNothing()
                ? exception
                : exception.map(
                        thrown -> exceptions.computeIfAbsent(thrown, own -> ShownException.of(own, this::apply)));
    }
}
