package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.console.message.Sha256;
import io.github.amqpcontract.wire.Names;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows a letter again in the next pass, although each pass replaces it with a copy. */
final class LetterFingerprint {
    /** These describe one delivery or one copy, and so differ each time that the queue is read. */
    private static final Set<String> OF_ONE_COPY =
            Set.of(Names.PASS, Names.PUBLISH_SEQUENCE, Names.DELIVERY_COUNT, Names.ACQUIRED_COUNT, "CC", "BCC");

    /** These are added or rewritten when a letter is first copied. */
    private static final Pattern OF_THE_STORY = Pattern.compile("x-(original-.*|death|(first|last)-death-.*)");

    private LetterFingerprint() {}

    static boolean isOfOneCopy(String header) {
        return OF_ONE_COPY.contains(header);
    }

    /** A letter that is replayed and fails again has a new time, and so a new one. */
    static UUID of(DeadLetter letter) {
        Map<String, @Nullable Object> lasting = new TreeMap<>(letter.raw().headers());
        lasting.keySet()
                .removeIf(
                        name -> isOfOneCopy(name) || OF_THE_STORY.matcher(name).matches());
        MessageDigest digest = Sha256.start();
        digest.update(ConsoleJson.text(Arrays.asList(
                        letter.messageId().orElse(null),
                        letter.queue().orElse(null),
                        letter.kind(),
                        letter.time().map(Instant::toString).orElse(null),
                        letter.routingKey(),
                        properties(letter.raw()),
                        lasting))
                .getBytes(UTF_8));
        ByteBuffer hash = ByteBuffer.wrap(digest.digest(letter.raw().body()));
        return new UUID(hash.getLong(), hash.getLong());
    }

    /** Those that a copy keeps. */
    static Map<String, String> properties(Encoded raw) {
        Map<String, String> properties = new TreeMap<>();
        raw.contentType().ifPresent(value -> properties.put("contentType", value));
        raw.contentEncoding().ifPresent(value -> properties.put("contentEncoding", value));
        raw.correlationId().ifPresent(value -> properties.put("correlationId", value));
        raw.replyTo().ifPresent(value -> properties.put("replyTo", value));
        raw.type().ifPresent(value -> properties.put("type", value));
        raw.appId().ifPresent(value -> properties.put("appId", value));
        raw.timestamp().ifPresent(value -> properties.put("timestamp", value.toString()));
        raw.priority().ifPresent(value -> properties.put("priority", Integer.toString(value)));
        return properties;
    }
}
