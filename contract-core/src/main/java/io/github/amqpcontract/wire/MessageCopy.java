package io.github.amqpcontract.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds every copy of a received message that we publish: a retry, renewal, dead letter, replay or kept letter. */
public final class MessageCopy {
    /**
     * A failed attempt at a message.
     *
     * @param attempt the number of the attempt, from 1
     * @param kind the value of {@link Names#FAILURE_KIND}
     * @param firstFailureMillis written only if the message does not carry the time of an earlier failure
     */
    public record Failure(int attempt, String kind, String reason, long firstFailureMillis, long nowMillis) {}

    /** The broker would route a copy by the first two again. The others describe a delivery, not the message. */
    private static final Set<String> OF_ONE_DELIVERY = Set.of("CC", "BCC", Names.DELIVERY_COUNT, Names.ACQUIRED_COUNT);

    /** On a copy, these would make the broker see a cycle, or would describe an earlier death. */
    private static final Set<String> OF_AN_EARLIER_DEATH = Set.of(
            Names.DEATHS,
            Names.STREAM_OFFSET,
            Names.PUBLISH_SEQUENCE,
            Names.FAILED_QUEUE,
            Names.FAILURE_KIND,
            Names.FAILED_ATTEMPTS,
            Names.FAILED_OFFSET,
            Names.SUSPECT,
            Names.FAILED_AT,
            Names.ROOT_CAUSE,
            Names.FRAMES,
            Names.SERVICE,
            Names.HOST,
            Names.NOT_BEFORE);

    private static final Set<String> OF_THE_ATTEMPTS = Set.of(Names.RETRY_COUNT, Names.LAST_ERROR, Names.FIRST_FAILURE);

    private static final List<String> WAIT_PREFIXES = List.of("x-first-death-", "x-last-death-", DelayHeaders.PREFIX);

    private static final int REASON_BYTES = 1_024;
    private static final int USUAL_FRAME_BYTES = 128 << 10;

    /** The other properties, and what the broker may add, have to fit the frame too. */
    private static final int FRAME_RESERVE = 12 << 10;

    private MessageCopy() {}

    /**
     * The next attempt. It goes straight to the queue or its wait queue, so that no other subscriber sees it. Whatever
     * the producer set, the copy can be published.
     *
     * @param delay the wait, jitter included; unused if the queue retries at once
     */
    public static Encoded retry(Encoded received, Queue queue, Failure failure, Duration delay, int frameMax) {
        Encoded.Builder copy = failed(received, failure, frameMax).header(Names.RETRY_COUNT, failure.attempt());
        Duration base = queue.retry().delayAfter(failure.attempt());
        if (base.isZero()) {
            return copy.to("", queue.name()).build();
        }
        return copy.to("", Names.waitQueue(queue.name(), base.toMillis()))
                .expiration(delay)
                .build();
    }

    /**
     * The message for the back of its own queue, where the broker counts its deliveries from zero. It is no attempt.
     *
     * @param retries the failed attempts so far
     * @param suspect whether the message may have crashed a worker
     */
    public static Encoded renewal(Encoded received, Queue queue, int retries, boolean suspect, int frameMax) {
        Encoded.Builder copy =
                continued(received, frameMax).to("", queue.name()).removeHeader(Names.RETRY_COUNT);
        if (retries > 0) {
            copy.header(Names.RETRY_COUNT, retries);
        }
        if (suspect) {
            copy.header(Names.SUSPECT, true);
        }
        if (received.headers().get(Names.NOT_BEFORE) instanceof Long notBefore) {
            copy.header(Names.NOT_BEFORE, notBefore);
        }
        return copy.build();
    }

    /** The dead letter, for a queue that has a dead-letter exchange. Whatever the producer set, it can be published. */
    public static Encoded deadLetter(Encoded received, Queue queue, Failure failure, int frameMax) {
        Encoded.Builder copy = failed(received, failure, frameMax);
        if (queue.isStream() && received.headers().get(Names.STREAM_OFFSET) instanceof Long offset) {
            copy.header(Names.FAILED_OFFSET, offset);
        }
        return copy.to(
                        queue.deadLetterExchange().orElseThrow().name(),
                        queue.deadLetterKey().orElseGet(() -> fit(History.firstKey(received))))
                .header(Names.FAILED_QUEUE, queue.name())
                .header(Names.FAILURE_KIND, failure.kind())
                .header(Names.FAILED_ATTEMPTS, failure.attempt())
                .header(Names.FAILED_AT, failure.nowMillis())
                .build();
    }

    /** The letter for the queue on which it failed, with its first key and with its attempts reset. */
    public static Encoded replay(DeadLetter letter, String queue) {
        Encoded.Builder copy = fresh(letter.raw()).to("", queue).header(Names.ORIGINAL_KEY, letter.routingKey());
        OF_THE_ATTEMPTS.forEach(copy::removeHeader);
        letter.exchange().ifPresent(exchange -> copy.header(Names.ORIGINAL_EXCHANGE, exchange));
        return copy.build();
    }

    /** The letter for the back of the dead-letter queue that it came from, still telling the same story. */
    public static Encoded kept(DeadLetter letter, String deadLetterQueue) {
        Encoded raw = letter.raw();
        Encoded.Builder copy = republishable(raw).to("", deadLetterQueue);
        if (!raw.headers().containsKey(Names.ORIGINAL_KEY) && letter.exchange().isEmpty()) {
            copy.header(Names.ORIGINAL_KEY, letter.routingKey()).header(Names.ORIGINAL_EXCHANGE, raw.exchange());
        }
        return copy.build();
    }

    /** The reason as a copy carries it: cut short and made valid Unicode. */
    public static String lastError(String reason) {
        return new String(Text.cut(reason, REASON_BYTES).getBytes(UTF_8), UTF_8);
    }

    private static Encoded.Builder republishable(Encoded received) {
        Encoded.Builder copy = received.toBuilder().userId(null);
        OF_ONE_DELIVERY.forEach(copy::removeHeader);
        received.userId().ifPresent(user -> copy.header(Names.ORIGINAL_USER, user));
        if (received.headers().get("CC") instanceof List<?> keys) {
            copy.header(
                    Names.ORIGINAL_CC,
                    keys.stream().filter(String.class::isInstance).toList());
        }
        return copy;
    }

    /** Persistent, mandatory, never expiring, and with no trace of an earlier death. */
    private static Encoded.Builder fresh(Encoded received) {
        Encoded.Builder copy =
                republishable(received).expiration(null).persistent(true).mandatory(true);
        if (History.wasDeadLettered(received)) {
            OF_THE_ATTEMPTS.forEach(copy::removeHeader);
        }
        for (String name : received.headers().keySet()) {
            if (name != null && (OF_AN_EARLIER_DEATH.contains(name) || isOfAnEarlierWait(name))) {
                copy.removeHeader(name);
            }
        }
        return copy;
    }

    private static Encoded.Builder failed(Encoded received, Failure failure, int frameMax) {
        Encoded.Builder copy = continued(received, frameMax);
        if (History.wasDeadLettered(received) || !(received.headers().get(Names.FIRST_FAILURE) instanceof Number)) {
            copy.header(Names.FIRST_FAILURE, failure.firstFailureMillis());
        }
        return copy.header(Names.LAST_ERROR, lastError(failure.reason()));
    }

    /** A worker's copy, which can be published and says how the message was first addressed. */
    private static Encoded.Builder continued(Encoded received, int frameMax) {
        Encoded.Builder copy = fresh(received);
        fitProperties(received, copy);
        dropUnsendableHeaders(copy, Math.min(frameMax, USUAL_FRAME_BYTES) - FRAME_RESERVE);
        History.firstExchange(received).ifPresent(exchange -> copy.header(Names.ORIGINAL_EXCHANGE, fit(exchange)));
        return copy.header(Names.ORIGINAL_KEY, fit(History.firstKey(received)));
    }

    /** Bytes that were not UTF-8 have grown on the way in. */
    private static void fitProperties(Encoded received, Encoded.Builder copy) {
        copy.messageId(received.messageId().map(MessageCopy::fit).orElse(null))
                .correlationId(received.correlationId().map(MessageCopy::fit).orElse(null))
                .contentType(received.contentType().map(MessageCopy::fit).orElse(null))
                .contentEncoding(
                        received.contentEncoding().map(MessageCopy::fit).orElse(null))
                .type(received.type().map(MessageCopy::fit).orElse(null))
                .appId(received.appId().map(MessageCopy::fit).orElse(null))
                // The broker refuses the bare name from a channel that does not consume it.
                .replyTo(received.replyTo()
                        .filter(to -> !to.equals(Names.DIRECT_REPLY_TO))
                        .map(MessageCopy::fit)
                        .orElse(null));
    }

    static boolean isOfAnEarlierWait(@Nullable String header) {
        return header != null && WAIT_PREFIXES.stream().anyMatch(header::startsWith);
    }

    private static String fit(String text) {
        return Text.isShort(text) ? text : Text.cut(text, Text.SHORT_STRING);
    }

    /** A copy that outgrew its frame would end the connection of whoever reads it. The largest headers go first. */
    private static void dropUnsendableHeaders(Encoded.Builder copy, int room) {
        Map<String, @Nullable Object> headers = copy.build().headers();
        List<Map<String, @Nullable Object>> bySize = new ArrayList<>();
        headers.forEach((name, value) -> bySize.add(Collections.singletonMap(name, value)));
        // Without its version, the body would be read as that of another.
        bySize.sort(Comparator.comparingInt(
                header -> header.containsKey(MessageVersion.HEADER) ? 0 : Sendable.headerBytes(header)));
        List<String> dropped = new ArrayList<>();
        long left = Math.max(room, REASON_BYTES);
        for (Map<String, @Nullable Object> header : bySize) {
            int bytes = Sendable.headerBytes(header);
            if (bytes <= left
                    && Sendable.issues(Encoded.builder("", "").headers(header).build(), Sendable.WIDEST)
                            .isEmpty()) {
                left -= bytes;
            } else {
                dropped.addAll(header.keySet());
            }
        }
        if (!dropped.isEmpty()) {
            dropped.forEach(copy::removeHeader);
            copy.header(Names.DROPPED_HEADERS, Text.cut(String.join(", ", dropped), REASON_BYTES));
        }
    }

    /** A retry whose handler has named the delay. */
    public static Encoded retryAfter(Encoded received, Queue queue, Failure failure, Duration delay, int frameMax) {
        Encoded.Builder copy = failed(received, failure, frameMax)
                .header(Names.RETRY_COUNT, failure.attempt())
                .header(Names.NOT_BEFORE, failure.nowMillis() + delay.toMillis());
        return waiting(copy, queue, delay);
    }

    /** Such a retry goes round again if its delay is longer than any wait queue's. */
    public static Encoded waitLonger(Encoded received, Queue queue, int retries, Duration left, int frameMax) {
        return waiting(renewal(received, queue, retries, false, frameMax).toBuilder(), queue, left);
    }

    /** Addresses it to the shortest wait queue that can hold it for that long, or else to the longest, or else to its queue. */
    private static Encoded waiting(Encoded.Builder copy, Queue queue, Duration delay) {
        List<String> names = queue.waitQueueNames();
        if (names.isEmpty()) {
            return copy.to("", queue.name()).build();
        }
        String chosen = names.stream()
                .filter(name -> Names.waitQueueMillis(name) >= delay.toMillis())
                .findFirst()
                .orElse(names.get(names.size() - 1));
        return copy.to("", chosen).expiration(delay).build();
    }
}
