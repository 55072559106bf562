package io.github.amqpcontract.client.confirm;

import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.BrokerWording;
import io.github.amqpcontract.wire.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The messages on one channel that await a confirm. They are part of the {@link PendingPublishes}, and end with their
 * channel.
 */
final class UnconfirmedPublishes {
    private static final PublishOutcome NACKED = new PublishOutcome(
            Kind.NACKED,
            "the broker nacked it: a queue is full or unavailable; another may have taken it. The drift command names full queues",
            true);

    /** What its messages have in common: see {@link PendingPublish#channelKey}. */
    final Object key;

    /** By sequence number, in the order of writing, which is also theirs. */
    private final Map<Long, PendingPublish> unconfirmed = new LinkedHashMap<>();

    /** A return has no sequence number. It is matched by message id or, where that is ambiguous, by a header. */
    private final Map<String, PendingPublish> byId = new HashMap<>();

    /** Whether we gave up on a message that the broker may still answer for. */
    private boolean forgot;

    private boolean closed;

    UnconfirmedPublishes(Object key) {
        this.key = key;
    }

    boolean isClosed() {
        return closed;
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
    void returned(@Nullable Long sequence, @Nullable String messageId, String words) {
        PendingPublish pending = sequence != null ? unconfirmed.get(sequence) : byId.get(messageId);
        if (pending != null) {
            pending.returned = words;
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

    List<PendingPublish> closedBy(ChannelEnd end) {
        String words = end.words();
        if (end.cause() == ChannelEnd.Cause.CONNECTION) {
            return close(new PublishOutcome(
                    Kind.CONNECTION_LOST, "the connection ended before its confirm: " + words, true));
        }
        closed = true;
        // The broker does not say which message it refused, and may have taken the ones before it.
        boolean alone = unconfirmed.size() == 1 && !forgot;
        PublishOutcome refused = new PublishOutcome(Kind.REFUSED, "the broker refused it: " + words, !alone);
        PublishOutcome bystander =
                new PublishOutcome(Kind.CONNECTION_LOST, "another message closed its channel: " + words, true);
        return endAll(pending ->
                !alone && BrokerWording.isAboutAnotherBody(words, pending.message.bodySize()) ? bystander : refused);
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
