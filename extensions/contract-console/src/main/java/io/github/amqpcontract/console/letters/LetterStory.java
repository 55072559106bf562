package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.DeadLetter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a letter says about its failure.
 *
 * @param attempts null if neither a worker nor the broker has said
 */
record LetterStory(
        @Nullable String messageId,
        String deadLetterQueue,
        @Nullable String queue,
        String kind,
        String reason,
        @Nullable Integer attempts,
        @Nullable Long failedAt,
        @Nullable String exchange,
        String routingKey,
        @Nullable String rootCause,
        List<String> frames,
        @Nullable String service,
        @Nullable String host,
        @Nullable String causedBy) {
    static LetterStory of(DeadLetter letter, String deadLetterQueue) {
        return new LetterStory(
                letter.messageId().orElse(null),
                deadLetterQueue,
                letter.queue().orElse(null),
                letter.kind(),
                letter.reason(),
                letter.knownAttempts().isPresent() ? letter.knownAttempts().getAsInt() : null,
                letter.time().map(Instant::toEpochMilli).orElse(null),
                letter.exchange().orElse(null),
                letter.routingKey(),
                letter.rootCause().orElse(null),
                letter.frames(),
                letter.service().orElse(null),
                letter.host().orElse(null),
                letter.causedBy().orElse(null));
    }
}
