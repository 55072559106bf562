package io.github.amqpcontract.client.confirm;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices when publishing has stopped although the connection is open: the broker is silent, or keeps refusing a channel.
 * It is part of the {@link PendingPublishes}, and like them it is told the time.
 */
final class PublishProgress {
    static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /**
     * Only a publish can show that a refusal is over, and a service that reports itself unwell may be given no more work.
     * So a refusal is forgotten after this long.
     */
    static final long REFUSAL_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** One refusal may be a single message's mistake. */
    static final int REFUSALS_IN_A_ROW = 3;

    private record Refusals(int inARow, String cause, long forgetAt) {}

    private final LongConsumer wakeBy;
    private final Map<Object, Refusals> refusals = new LinkedHashMap<>();
    private long silentSince;
    private boolean silent;
    private boolean answerOwed;
    private @Nullable String refusal;

    /** {@code wakeBy} arranges a call of {@link #review} by that time. */
    PublishProgress(LongConsumer wakeBy) {
        this.wakeBy = wakeBy;
    }

    /** Counts the silence from now: there is new work after none, or a new connection. */
    void restart(long now) {
        silentSince = now;
        silent = false;
        wakeBy.accept(now + SILENCE_NANOS);
    }

    /** A written message ran out of time. The broker still owes an answer, though no message waits for it. */
    void gaveUp() {
        answerOwed = true;
    }

    void answered(Object channelKey, long now) {
        heard(now);
        if (!refusals.isEmpty() && refusals.remove(channelKey) != null) {
            findRefusal();
        }
    }

    void channelClosed(Object channelKey, ChannelEnd end, long now) {
        heard(now);
        if (end.cause() == ChannelEnd.Cause.DESTINATION) {
            Refusals earlier = refusals.get(channelKey);
            int inARow = earlier == null ? 1 : Math.min(earlier.inARow + 1, REFUSALS_IN_A_ROW);
            remember(channelKey, inARow, "the broker keeps refusing publishes: " + end.words(), now);
        }
    }

    /** No message is to blame for this, so once is enough. */
    void couldNotOpen(Object channelKey, String words, long now) {
        restart(now);
        remember(channelKey, REFUSALS_IN_A_ROW, "cannot open a channel to publish on: " + words, now);
    }

    void review(boolean waiting, long now) {
        if (waiting) {
            silent = now - silentSince >= SILENCE_NANOS;
            if (!silent) {
                wakeBy.accept(silentSince + SILENCE_NANOS);
            }
        }
        refusals.values().removeIf(old -> now - old.forgetAt >= 0);
        refusals.values().forEach(recent -> wakeBy.accept(recent.forgetAt));
        findRefusal();
    }

    boolean isAnswerOwed() {
        return answerOwed;
    }

    /** Means nothing unless something is waiting. */
    boolean isSilent() {
        return silent;
    }

    @Nullable
    String refusal() {
        return refusal;
    }

    private void heard(long now) {
        answerOwed = false;
        restart(now);
    }

    private void remember(Object channelKey, int inARow, String cause, long now) {
        refusals.put(channelKey, new Refusals(inARow, cause, now + REFUSAL_MEMORY_NANOS));
        wakeBy.accept(now + REFUSAL_MEMORY_NANOS);
        findRefusal();
    }

    private void findRefusal() {
        refusal = refusals.values().stream()
                .filter(each -> each.inARow == REFUSALS_IN_A_ROW)
                .map(Refusals::cause)
                .findFirst()
                .orElse(null);
    }
}
