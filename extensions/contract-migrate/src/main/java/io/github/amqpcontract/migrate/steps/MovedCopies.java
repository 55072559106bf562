package io.github.amqpcontract.migrate.steps;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.Replacement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies of the old queue's messages and dead letters that name the new queue, so that they outlast {@code replaces}. */
record MovedCopies(Replacement replacement) {
    /** For the back of the new queue, with the attempts that it has had. */
    Encoded ofMessage(Encoded received) {
        Encoded message = DelayHeaders.asIfUndelayed(received);
        Queue target = Queue.quorum(Partitions.queueFor(replacement.queue(), message));
        boolean suspect = Boolean.TRUE.equals(message.headers().get(Names.SUSPECT));
        Encoded copy = MessageCopy.renewal(message, target, History.retries(message), suspect, Integer.MAX_VALUE);
        return readdressed(copy, History.firstExchange(message).orElse(""), History.firstKey(message));
    }

    boolean isOfTheOldQueue(DeadLetter letter) {
        return letter.queue().filter(this::isOld).isPresent();
    }

    /** For the back of this dead-letter queue. A replay of one that failed on the old queue will go to the new. */
    Encoded ofLetter(DeadLetter letter, Queue deadLetterQueue) {
        Encoded kept = MessageCopy.kept(letter, deadLetterQueue.name());
        if (!isOfTheOldQueue(letter)) {
            return kept;
        }
        String target = Partitions.queueFor(replacement.queue(), kept);
        Encoded.Builder copy = kept.toBuilder();
        if (isOld(kept.headers().get(Names.FAILED_QUEUE))) {
            copy.header(Names.FAILED_QUEUE, target);
        }
        if (kept.headers().get(Names.DEATHS) instanceof List<?> deaths) {
            copy.header(
                    Names.DEATHS,
                    deaths.stream().map(death -> renamed(death, target)).toList());
        }
        return readdressed(copy.build(), letter.exchange().orElse(""), letter.routingKey());
    }

    private Object renamed(Object death, String target) {
        if (!(death instanceof Map<?, ?> table) || !isOld(table.get("queue"))) {
            return death;
        }
        Map<Object, Object> copy = new HashMap<>(table);
        copy.put("queue", target);
        return copy;
    }

    /** The key of a command that went straight to the old queue is that queue's name. */
    private Encoded readdressed(Encoded copy, String firstExchange, String firstKey) {
        return firstExchange.isEmpty() && firstKey.equals(replacement.old().name())
                ? copy.toBuilder()
                        .header(Names.ORIGINAL_EXCHANGE, "")
                        .header(Names.ORIGINAL_KEY, replacement.queue().name())
                        .build()
                : copy;
    }

    private boolean isOld(@Nullable Object name) {
        return replacement.old().name().equals(name)
                || replacement.old().partitions().stream()
                        .anyMatch(partition -> partition.name().equals(name));
    }
}
