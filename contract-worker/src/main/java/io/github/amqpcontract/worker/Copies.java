package io.github.amqpcontract.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.rpc.PendingCalls;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the retries and dead letters of a delivery. Whatever its producer set, the copy can be published. */
final class Copies {
    private static final int REASON_BYTES = 1_024;
    private static final int USUAL_FRAME_BYTES = 128 << 10;

    /** The other properties, and what the broker may add, have to fit the frame too. */
    private static final int FRAME_RESERVE = 12 << 10;

    private Copies() {}

    /** Straight to the queue or its wait queue, so that no other subscriber sees it. */
    static Encoded retry(Job job, HandlerError error, Queue queue, Decision decision) {
        Encoded.Builder copy = start(job, error).header(Names.RETRY_COUNT, job.attempt);
        if (decision.action() == Decision.Action.WAIT) {
            copy.to(
                            "",
                            Names.waitQueue(
                                    queue.name(),
                                    queue.retry().delayAfter(job.attempt).toMillis()))
                    .expiration(decision.delay());
        } else {
            copy.to("", queue.name());
        }
        return copy.build();
    }

    static Encoded deadLetter(Job job, HandlerError error, Queue queue) {
        return start(job, error)
                .to(
                        queue.deadLetterExchange().orElseThrow().name(),
                        queue.deadLetterKey().orElseGet(() -> fit(History.firstKey(job.message))))
                .header(Names.FAILED_QUEUE, queue.name())
                .header(Names.FAILURE_KIND, error.kind().label)
                .header(Names.FAILED_ATTEMPTS, job.attempt)
                .header(Names.FAILED_AT, System.currentTimeMillis())
                .build();
    }

    /** The reason, cut short and made valid Unicode. */
    static String lastError(HandlerError error) {
        return new String(Text.cut(error.reason(), REASON_BYTES).getBytes(UTF_8), UTF_8);
    }

    private static Encoded.Builder start(Job job, HandlerError error) {
        Encoded received = job.message;
        Encoded.Builder copy = History.copy(received);
        fitProperties(received, copy);
        dropUnsendableHeaders(copy, Math.min(job.frameMax(), USUAL_FRAME_BYTES) - FRAME_RESERVE);
        History.firstExchange(received).ifPresent(exchange -> copy.header(Names.ORIGINAL_EXCHANGE, fit(exchange)));
        if (!(received.headers().get(Names.FIRST_FAILURE) instanceof Number)) {
            copy.header(Names.FIRST_FAILURE, job.firstFailure);
        }
        return copy.header(Names.ORIGINAL_KEY, fit(History.firstKey(received)))
                .header(Names.LAST_ERROR, lastError(error));
    }

    /** Bytes that were not UTF-8 have grown on the way in. */
    private static void fitProperties(Encoded received, Encoded.Builder copy) {
        copy.messageId(received.messageId().map(Copies::fit).orElse(null))
                .correlationId(received.correlationId().map(Copies::fit).orElse(null))
                .contentType(received.contentType().map(Copies::fit).orElse(null))
                .contentEncoding(received.contentEncoding().map(Copies::fit).orElse(null))
                .type(received.type().map(Copies::fit).orElse(null))
                .appId(received.appId().map(Copies::fit).orElse(null))
                // The broker refuses the bare name from a channel that does not consume it.
                .replyTo(received.replyTo()
                        .filter(to -> !to.equals(PendingCalls.DIRECT_REPLY_TO))
                        .map(Copies::fit)
                        .orElse(null));
    }

    private static String fit(String text) {
        return Text.isShort(text) ? text : Text.cut(text, Text.SHORT_STRING);
    }

    /** A copy that outgrew its frame would end the connection of whoever reads it. The largest headers go first. */
    private static void dropUnsendableHeaders(Encoded.Builder copy, int room) {
        Map<String, @Nullable Object> headers = copy.build().headers();
        List<Map<String, @Nullable Object>> bySize = new ArrayList<>();
        headers.forEach((name, value) -> bySize.add(Collections.singletonMap(name, value)));
        bySize.sort(Comparator.comparingInt(Sendable::headerBytes));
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
}
