package io.github.amqpcontract.client.confirm;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One channel and the messages on it that await a confirm. Each exchange has its own, because the broker closes a
 * channel over one bad publish. It dies with its channel. The publisher's lock guards it.
 */
final class ConfirmChannel {
    private static final PublishOutcome NACKED = new PublishOutcome(
            Kind.NACKED, "the broker nacked it: a queue is full or unavailable; another may have taken it", true);

    final Channel channel;

    /** By sequence number, in the order of writing, which is also theirs. */
    private final Map<Long, PendingPublish> unconfirmed = new LinkedHashMap<>();

    /** A return has no sequence number. It is matched by message id or, where that is ambiguous, by a header. */
    private final Map<String, PendingPublish> byId = new HashMap<>();

    /** Whether we gave up on a message that the broker may still answer for. */
    private boolean forgot;

    private boolean closed;

    ConfirmChannel(Channel channel) {
        this.channel = channel;
    }

    boolean isOpen() {
        return !closed && channel.isOpen();
    }

    /** Tracks a message that is about to be written, and says whether it has to carry its sequence number. */
    boolean track(long sequence, PendingPublish pending) {
        unconfirmed.put(sequence, pending);
        String id = pending.message.messageId().orElse(null);
        return forgot
                || id == null
                || !survivesEncoding(id)
                || pending.message.headers().containsKey(Names.PUBLISH_SEQUENCE)
                || byId.putIfAbsent(id, pending) != null;
    }

    private static boolean survivesEncoding(String id) {
        for (int i = 0; i < id.length(); i++) {
            if (Character.isSurrogate(id.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** Takes back a message that was not written after all. False if it has ended meanwhile. */
    boolean untrack(long sequence) {
        return !takeOne(sequence).isEmpty();
    }

    /** The broker confirms a returned message too, and always after the return. */
    void returned(Return message) {
        Map<String, Object> headers = message.getProperties().getHeaders();
        PendingPublish pending = headers != null && headers.get(Names.PUBLISH_SEQUENCE) instanceof Long sequence
                ? unconfirmed.get(sequence)
                : byId.get(message.getProperties().getMessageId());
        if (pending != null) {
            pending.returned = Text.printable("it reached no queue (" + message.getReplyText() + ") from exchange \""
                    + message.getExchange() + "\" with key \"" + message.getRoutingKey() + "\"");
        }
    }

    List<PendingPublish> confirmed(long sequence, boolean multiple, boolean acked) {
        List<PendingPublish> taken = multiple ? takeUpTo(sequence) : takeOne(sequence);
        for (PendingPublish pending : taken) {
            if (pending.returned != null) {
                pending.end(new PublishOutcome(Kind.UNROUTABLE, pending.returned, false));
            } else {
                pending.end(acked ? PublishOutcome.CONFIRMED : NACKED);
            }
        }
        return taken;
    }

    List<PendingPublish> closedBy(ShutdownSignalException signal) {
        AMQP.Channel.Close refusal = FailureCauses.channelClose(signal).orElse(null);
        String words = FailureCauses.describe(signal);
        if (refusal == null) {
            return close(new PublishOutcome(
                    Kind.CONNECTION_LOST, "the connection ended before its confirm: " + words, true));
        }
        closed = true;
        // The broker does not say which message it refused, and may have taken the ones before it.
        boolean alone = unconfirmed.size() == 1 && !forgot;
        PublishOutcome refused = new PublishOutcome(Kind.REFUSED, "the broker refused it: " + words, !alone);
        PublishOutcome bystander =
                new PublishOutcome(Kind.CONNECTION_LOST, "another message closed its channel: " + words, true);
        boolean overSize = words.contains("message size ");
        return endAll(pending -> {
            boolean innocent =
                    overSize && !alone && !words.contains("message size " + pending.message.bodySize() + " ");
            return innocent ? bystander : refused;
        });
    }

    List<PendingPublish> close(PublishOutcome outcome) {
        closed = true;
        return endAll(pending -> outcome);
    }

    List<PendingPublish> expire(Predicate<PendingPublish> overdue, PublishOutcome outcome) {
        List<PendingPublish> ended = new ArrayList<>();
        unconfirmed
                .values()
                .removeIf(pending ->
                        overdue.test(pending) && ended.add(forget(pending).end(outcome)));
        forgot |= !ended.isEmpty();
        return ended;
    }

    private List<PendingPublish> endAll(Function<PendingPublish, PublishOutcome> outcome) {
        List<PendingPublish> taken = takeUpTo(Long.MAX_VALUE);
        taken.forEach(pending -> pending.end(outcome.apply(pending)));
        return taken;
    }

    private List<PendingPublish> takeOne(long sequence) {
        PendingPublish pending = unconfirmed.remove(sequence);
        return pending == null ? List.of() : List.of(forget(pending));
    }

    private List<PendingPublish> takeUpTo(long sequence) {
        List<PendingPublish> taken = new ArrayList<>();
        for (var entries = unconfirmed.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<Long, PendingPublish> oldest = entries.next();
            if (oldest.getKey() > sequence) {
                break;
            }
            taken.add(forget(oldest.getValue()));
            entries.remove();
        }
        return taken;
    }

    private PendingPublish forget(PendingPublish pending) {
        byId.remove(pending.message.messageId().orElse(null), pending);
        return pending;
    }
}
