package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.routing.PartitionKeys;
import io.github.amqpcontract.wire.Partitions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Ordering keys as the tables store them. Those that the library makes up begin as no escaped text does. */
public final class OrderingKeys {
    /** The key of a message that need keep no order. */
    public static final String NONE = "";

    private static final String FINEST_PARTITION = Partitions.header(Partitions.MOST);

    private OrderingKeys() {}

    public static Result<String, ValidationError> given(@Nullable String key) {
        return StoredText.keyProblem(key)
                .map(problem -> Result.<String, ValidationError>err(ValidationError.of("orderingKey", problem)))
                .orElseGet(() -> Result.ok(StoredText.escape(Objects.requireNonNull(key))));
    }

    /** A valid message's partition key. It names no route, because several routes can feed one partitioned queue. */
    public static String of(Outgoing<?> message) {
        if (message.route().partitionKey().isEmpty()) {
            return NONE;
        }
        String key = Objects.toString(PartitionKeys.keyOf(message.route(), message.payload()), "");
        return StoredText.keyProblem(key).isEmpty() ? StoredText.escape(key) : StoredText.digest(key);
    }

    /** Bytes no longer show their partition key, so they keep the order of all that hash as it does. */
    public static String of(Encoded message) {
        return message.headers().get(FINEST_PARTITION) instanceof Number partition
                ? "\\%" + partition.intValue()
                : NONE;
    }

    /** What those who cancel one message id lock. No message has it. */
    static String forCancelling(String messageId) {
        return "\\-" + StoredText.digest(messageId);
    }
}
