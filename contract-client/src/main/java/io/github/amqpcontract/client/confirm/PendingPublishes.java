package io.github.amqpcontract.client.confirm;

import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every publish that has not ended, as a state machine with no thread, lock, clock or channel. Each is in exactly one
 * place (unsent, among a channel's {@link UnconfirmedPublishes}, or waiting to be resent), and leaves through {@link
 * #takeEnded} exactly once.
 *
 * <p>The {@link PublishWindow} calls one event at a time, with {@code now} in the nanoseconds of the deadlines' clock.
 * Afterwards it collects the effects: {@link #takeEnded}, {@link #timerAt} and {@link #trouble}. An {@code obstacle} is
 * what is known of the connection, ready to be appended to an outcome's words.
 */
final class PendingPublishes {
    /** A sweep looks at every message, so sweeps keep this far apart. */
    static final long SWEEP_SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private static final PublishOutcome WITHDRAWN = new PublishOutcome(Kind.CLOSED, "withdrawn", false);
    private static final String UNSENT = "its time ran out before it could be sent";
    private static final String FOR_A_WHILE =
            " for " + TimeUnit.NANOSECONDS.toSeconds(PublishProgress.SILENCE_NANOS) + " s or more";
    private static final String NO_CONFIRMS = "the broker has confirmed nothing" + FOR_A_WHILE;
    private static final String FULL = NO_CONFIRMS + ", and no more messages may be unconfirmed";
    private static final String WRITER_STUCK = "a write or a call to the broker has been stuck" + FOR_A_WHILE;
    private static final String WRITER_ABSENT = "the publisher's thread has written nothing" + FOR_A_WHILE;

    /** What the writer is to do with a message. */
    enum Instruction {
        WRITE,
        WRITE_WITH_SEQUENCE,
        SKIP
    }

    private final int maxMessages;
    private final long maxBytes;
    private final ArrayDeque<PendingPublish> unsent = new ArrayDeque<>();
    private final List<PendingPublish> awaitingResend = new ArrayList<>();
    private final Set<UnconfirmedPublishes> channels = new LinkedHashSet<>();
    private final PublishProgress progress = new PublishProgress(this::wakeBy);
    private List<PendingPublish> ended = List.of();
    private int messages;
    private long bytes;
    private boolean accepting = true;
    private boolean closed;
    private boolean writerBusy;
    private boolean needsTimer;
    private long timerAt;

    /** Null once the broker has answered for it, which shows that nothing before it is left in the socket. */
    private @Nullable PendingPublish lastWritten;

    PendingPublishes(int maxMessages, long maxBytes) {
        this.maxMessages = maxMessages;
        this.maxBytes = maxBytes;
    }

    /** Takes a message in. There must be room, and it must still be accepting. */
    void admit(PendingPublish pending, long now) {
        if (!isWaiting()) {
            progress.restart(now);
        }
        messages++;
        bytes += pending.bytes;
        unsent.add(pending);
        wakeBy(pending.dueAt);
    }

    /** The writer has taken up the unsent messages, or has gone back to waiting for some. */
    void writerBusy(boolean busy) {
        writerBusy = busy;
    }

    /** Moves the next message onto a channel, unless it has ended or the channel has closed. After this it may arrive. */
    Instruction checkOut(PendingPublish pending, UnconfirmedPublishes channel, long sequence, long now) {
        if (unsent.peek() != pending || channel.isClosed()) {
            return Instruction.SKIP;
        }
        boolean overdue = pending.isDue(now);
        boolean wanted = !overdue && pending.wanted.getAsBoolean();
        unsent.remove();
        if (!wanted) {
            endTry(pending.end(overdue ? new PublishOutcome(Kind.TIMEOUT, UNSENT, false) : WITHDRAWN), now);
            return Instruction.SKIP;
        }
        lastWritten = pending;
        pending.awaitConfirm(now);
        wakeBy(pending.dueAt);
        return channel.track(sequence, pending) ? Instruction.WRITE_WITH_SEQUENCE : Instruction.WRITE;
    }

    /** Puts back a message of which no byte was written. */
    void checkIn(PendingPublish pending, UnconfirmedPublishes channel, long sequence) {
        if (channel.untrack(sequence)) {
            unsent.addFirst(pending.awaitTurn());
        }
    }

    /** A message that was checked out turned out not to fit the protocol. No byte of it was written. */
    void unencodable(PendingPublish pending, UnconfirmedPublishes channel, long sequence, String words, long now) {
        if (channel.untrack(sequence)) {
            endTry(pending.end(new PublishOutcome(Kind.REFUSED, words, false)), now);
        }
    }

    void channelOpened(UnconfirmedPublishes channel) {
        channels.add(channel);
    }

    /** There is no channel to be had for this message. */
    void channelRefused(PendingPublish pending, String words, long now) {
        progress.couldNotOpen(pending.channelKey(), words, now);
        if (unsent.remove(pending)) {
            endTry(pending.end(new PublishOutcome(Kind.REFUSED, words, false)), now);
        }
    }

    void confirmed(UnconfirmedPublishes channel, long sequence, boolean multiple, boolean acked, long now) {
        progress.answered(channel.key, now);
        List<PendingPublish> inOrder = channel.confirmed(sequence, multiple, acked);
        if (!inOrder.isEmpty() && inOrder.get(inOrder.size() - 1) == lastWritten) {
            lastWritten = null;
        }
        endTries(inOrder, now);
    }

    void channelClosed(UnconfirmedPublishes channel, ChannelEnd end, long now) {
        channels.remove(channel);
        progress.channelClosed(channel.key, end, now);
        endTries(channel.closedBy(end), now);
    }

    /** The connection came, went, or was blocked or unblocked. The time until now says nothing about it. */
    void connectionChanged(long now) {
        if (isWaiting()) {
            progress.restart(now);
        }
    }

    /** Ends what is overdue, and lets resends take their turn. It may be called early, or twice. */
    void timerFired(long now, String obstacle) {
        needsTimer = false;
        if (!isWaiting() && !awaitingResend.isEmpty()) {
            progress.restart(now);
        }
        Predicate<PendingPublish> overdue = pending -> {
            if (!pending.isDue(now)) {
                wakeBy(now + Math.max(pending.dueAt - now, SWEEP_SPACING_NANOS));
            }
            return pending.isDue(now);
        };
        awaitingResend.removeIf(pending -> overdue.test(pending) && unsent.add(pending.awaitTurn()));
        var unconfirmed = new PublishOutcome(Kind.TIMEOUT, "its time ran out before a confirm came" + obstacle, true);
        var neverSent = new PublishOutcome(Kind.TIMEOUT, UNSENT + obstacle, false);
        List<PendingPublish> expired = new ArrayList<>();
        channels.forEach(channel -> expired.addAll(channel.expire(overdue, unconfirmed)));
        if (!expired.isEmpty()) {
            progress.gaveUp();
        }
        unsent.removeIf(pending -> overdue.test(pending) && expired.add(pending.end(neverSent)));
        endTries(expired, now);
        progress.review(isWaiting(), now);
    }

    void stopAccepting() {
        accepting = false;
    }

    /** Ends all that is left. */
    void close(long now, String obstacle) {
        accepting = false;
        closed = true;
        var unconfirmed = new PublishOutcome(Kind.CLOSED, "the client closed before its confirm" + obstacle, true);
        var neverSent = new PublishOutcome(Kind.CLOSED, "the client closed before it was sent" + obstacle, false);
        channels.forEach(channel -> endTries(channel.close(unconfirmed), now));
        unsent.addAll(awaitingResend);
        awaitingResend.clear();
        unsent.forEach(pending -> endTry(pending.end(neverSent), now));
        unsent.clear();
    }

    /** The publishes that have ended since the last call, each with its outcome. */
    List<PendingPublish> takeEnded() {
        List<PendingPublish> taken = ended;
        ended = List.of();
        return taken;
    }

    boolean needsTimer() {
        return needsTimer && !closed;
    }

    /** When {@link #timerFired} is next due. One timer stands for all deadlines: it is set for the earliest. */
    long timerAt() {
        return timerAt;
    }

    /** Why publishing has stopped, as far as that does not show in the connection's own state. */
    @Nullable
    String trouble() {
        if (!progress.isSilent() || !isWaiting()) {
            return progress.refusal();
        }
        if (writerBusy) {
            return WRITER_STUCK;
        }
        if (!unsent.isEmpty()) {
            return WRITER_ABSENT;
        }
        return hasRoom() ? NO_CONFIRMS : FULL;
    }

    @Nullable
    PendingPublish next() {
        return unsent.peek();
    }

    boolean hasRoom() {
        return messages < maxMessages && bytes < maxBytes;
    }

    boolean isAccepting() {
        return accepting;
    }

    boolean isClosed() {
        return closed;
    }

    /** Whether the broker has read all that was written. */
    boolean isSocketEmpty() {
        return lastWritten == null;
    }

    int size() {
        return messages;
    }

    long bytes() {
        return bytes;
    }

    /** How many are written and await their confirm. */
    int written() {
        return messages - unsent.size() - awaitingResend.size();
    }

    private boolean isWaiting() {
        return messages > awaitingResend.size() || writerBusy || progress.isAnswerOwed();
    }

    private void wakeBy(long time) {
        if (!needsTimer || time - timerAt < 0) {
            needsTimer = true;
            timerAt = time;
        }
    }

    private void endTries(List<PendingPublish> tried, long now) {
        for (int i = 0; i < tried.size(); i++) {
            endTry(tried.get(i), now);
        }
    }

    private void endTry(PendingPublish pending, long now) {
        if (!closed && pending.awaitResend(now)) {
            awaitingResend.add(pending);
            wakeBy(pending.dueAt);
            return;
        }
        messages--;
        bytes -= pending.bytes;
        if (ended.isEmpty()) {
            ended = new ArrayList<>();
        }
        ended.add(pending);
    }
}
