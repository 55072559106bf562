package io.github.amqpcontract.dlq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.dlq.letter.LimitRefusal;
import io.github.amqpcontract.wire.Sendable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Goes once through a queue: fetch a letter, publish its copy, and ack it when the copy is confirmed.
 *
 * <p>A letter that stays is copied to the back of the queue and never requeued. A quorum queue counts every requeue
 * against its delivery limit, which is 20 by default on RabbitMQ 4 and cannot be read over AMQP, and then drops the
 * message. A copy starts again from zero, and after a whole pass the order is as it was.
 *
 * <p>Used once, by one thread.
 */
final class QueuePass {
    /** What is done with a selected letter. */
    enum Action {
        KEEP,
        REPLAY,
        DELETE;

        /** Whether a pass can come to publish anything. */
        boolean copies(Selection selection) {
            return this != DELETE || !selection.takesAll();
        }
    }

    private record Fetched(long tag, DeadLetter letter, boolean selected) {}

    /** A fetched letter whose copy is on its way, to the queue that failed or to the back of this one. */
    private record Unsettled(
            Fetched fetched, boolean replay, CompletableFuture<Result<Confirmed, ValidationError>> copy) {}

    /** The most copies that may be unconfirmed, while the pass is young and after that. */
    private static final int FIRST_WINDOW = 16;

    private static final int WINDOW = LetterFetcher.BATCH;

    private static final int WINDOW_BYTES = 4 << 20;

    private final Channel channel;
    private final Client client;
    private final String queue;
    private final Action action;
    private final Consumer<? super DeadLetter> onRemoved;
    private final PassCopies copies;
    private final Deque<Unsettled> unsettled = new ArrayDeque<>();
    private final LetterCounts selected = new LetterCounts();
    private final LetterCounts failures = new LetterCounts();
    private final UnmarkedLetters unmarked = new UnmarkedLetters();
    private final ReplayTargets targets;
    private final LetterFetcher fetcher;
    private final PassAcks acks;
    private long unsettledBytes;
    private boolean wary;
    private boolean refused;
    private boolean copiesFail;
    private boolean interrupted;
    private long seen;
    private long removed;
    private @Nullable Throwable trouble;

    QueuePass(Channel channel, Client client, String queue, Action action) {
        this(channel, client, queue, action, null, letter -> {});
    }

    QueuePass(
            Channel channel,
            Client client,
            String queue,
            Action action,
            @Nullable UnaryOperator<Encoded> edit,
            Consumer<? super DeadLetter> onRemoved) {
        this.onRemoved = onRemoved;
        this.channel = channel;
        this.client = client;
        this.queue = queue;
        this.action = action;
        this.copies = new PassCopies(queue, edit);
        this.targets = new ReplayTargets(channel.getConnection());
        this.fetcher = new LetterFetcher(channel, queue);
        this.acks = new PassAcks(channel);
    }

    /** A client for the copies. A letter may be dead for the very reason that it is large, so it has the widest limits. */
    static Result<Client, ContractError> publisher(Connections connections, Duration timeout) {
        return Client.builder(Contract.of())
                .connections(connections)
                .topology(TopologyMode.NONE)
                .limits(Sendable.WIDEST)
                .publishTimeout(timeout)
                .connect();
    }

    /** Whether it stops at the sign of letters that may be at their delivery limit. */
    QueuePass wary(boolean wary) {
        this.wary = wary;
        return this;
    }

    Result<Report, ContractError> run(
            long depth, Selection selection, Consumer<? super DeadLetter> viewer, DeadLetterQueue.Progress progress) {
        Instant start = Instant.now();
        try {
            // A fetch counts as a delivery, so none is made unless its copy can follow.
            if (action.copies(selection)) {
                client.publish(copies.probe()).getOrThrow();
            }
            Predicate<DeadLetter> isSelected = letter -> select(letter, selection, start, viewer);
            while (seen < depth && trouble == null && next(depth - seen, isSelected)) {
                progress.update(seen, depth);
            }
        } catch (IOException | RuntimeException | AssertionError failure) {
            stop(failure);
        }
        finish();
        if (trouble == null && refused) {
            return Result.err(LimitRefusal.of(
                    queue, "may have a delivery limit, and its first letter had been handed back before."));
        }
        return trouble == null
                ? Result.ok(new Report(seen, removed, selected.groups(), failures.groups(), selectedAgain()))
                : Result.defect(new IOException(
                        "Stopped after " + seen + " of " + depth + " letters, " + removed + " of them removed: "
                                + (trouble.getMessage() == null
                                        ? FailureCauses.describe(trouble)
                                        : trouble.getMessage()),
                        trouble));
    }

    private Selection selectedAgain() {
        // The selection outlives this pass, and must not hold on to it.
        PassCopies marks = copies;
        UnmarkedLetters others = unmarked;
        return Selection.all()
                .where(letter -> marks.wasSelected(letter.raw()) || others.contains(letter))
                .limit(selected.count() - removed);
    }

    private void finish() {
        try (fetcher) {
            // A pass that is stopped holds the rest of its batch. Handing that back would count as a delivery.
            while (!copiesFail && channel.isOpen() && fetcher.holdsLetters()) {
                GetResponse response = fetcher.nextHeld();
                Encoded message = PlainChannel.encoded(response);
                DeadLetter letter = DeadLetter.of(PassCopies.identified(message));
                keep(new Fetched(response.getEnvelope().getDeliveryTag(), letter, copies.wasSelected(message)));
                settle(WINDOW - 1);
            }
            settle(0);
            acks.sendAll();
            // Whatever is still in hand was never tried. RabbitMQ 4.3 counts a reject or a closed channel against the
            // delivery limit, and does not count a nack.
            channel.basicNack(0, true, true);
            noteInterrupt();
            fetcher.awaitSettled();
        } catch (IOException | RuntimeException failure) {
            stop(failure);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Keeps an interrupt for the end of the pass, since an interrupted thread could not publish its last copies. */
    private void noteInterrupt() {
        interrupted |= Thread.interrupted();
    }

    /** False once the queue has run out. */
    private boolean next(long wanted, Predicate<DeadLetter> isSelected) throws IOException {
        noteInterrupt();
        if (interrupted) {
            throw new InterruptedIOException("interrupted");
        }
        if (!fetcher.holdsLetters()) {
            acks.send();
        }
        GetResponse response = fetcher.next(wanted);
        if (response == null) {
            return false;
        }
        Encoded message = PlainChannel.encoded(response);
        if (copies.isOurs(message)) {
            // A priority let it overtake older letters. It stays unacked, out of the way, until the pass ends.
            acks.leaveOneUnacked();
            return true;
        }
        DeadLetter letter = DeadLetter.of(PassCopies.identified(message));
        // A queue with a limit keeps such letters at its head. This one's copy starts from zero again.
        if (seen == 0 && wary && LetterFetcher.wasHandedBack(response)) {
            keep(new Fetched(response.getEnvelope().getDeliveryTag(), letter, false));
            refused = true;
            return false;
        }
        seen++;
        Fetched fetched = new Fetched(response.getEnvelope().getDeliveryTag(), letter, isSelected.test(letter));
        switch (fetched.selected ? action : Action.KEEP) {
            case KEEP -> keep(fetched);
            case REPLAY -> replay(fetched);
            case DELETE -> remove(fetched);
        }
        settle((fetcher.isPastFirstLetters() ? WINDOW : FIRST_WINDOW) - 1);
        return true;
    }

    private boolean select(DeadLetter letter, Selection selection, Instant start, Consumer<? super DeadLetter> viewer) {
        try {
            if (!selection.takes(letter, start, selected.count())) {
                return false;
            }
            selected.add(letter, letter.reason());
            viewer.accept(letter);
            return true;
        } catch (RuntimeException | AssertionError thrownByUser) {
            stop(thrownByUser);
            return false;
        }
    }

    private void keep(Fetched fetched) {
        send(fetched, false, copies.kept(fetched.letter, fetched.selected));
    }

    private void replay(Fetched fetched) throws IOException {
        Optional<String> refusal = targets.refusal(fetched.letter);
        if (refusal.isPresent()) {
            failures.add(fetched.letter, refusal.get());
            keep(fetched);
        } else {
            replayOf(fetched.letter).ifPresentOrElse(copy -> send(fetched, true, copy), () -> keep(fetched));
        }
    }

    private Optional<Encoded> replayOf(DeadLetter letter) {
        try {
            return copies.replay(letter);
        } catch (RuntimeException | AssertionError thrownByEdit) {
            stop(thrownByEdit);
            return Optional.empty();
        }
    }

    private void send(Fetched fetched, boolean replay, Encoded copy) {
        noteInterrupt();
        unsettled.add(new Unsettled(fetched, replay, client.publishAsync(copy)));
        unsettledBytes += fetched.letter.raw().bodySize();
    }

    private void remove(Fetched fetched) throws IOException {
        acks.finished(fetched.tag);
        removed++;
        try {
            onRemoved.accept(fetched.letter);
        } catch (RuntimeException | AssertionError thrownByUser) {
            stop(thrownByUser);
        }
    }

    /** Settles those whose outcome is known, and waits for more until no more than this many are left. */
    private void settle(int mayRemain) throws IOException {
        while (!unsettled.isEmpty()
                && (unsettled.size() > mayRemain
                        || unsettled.element().copy.isDone()
                        || unsettledBytes > WINDOW_BYTES)) {
            Unsettled oldest = unsettled.remove();
            unsettledBytes -= oldest.fetched.letter.raw().bodySize();
            Result<Confirmed, ValidationError> outcome = oldest.copy.join();
            if (outcome.isOk() && oldest.replay) {
                remove(oldest.fetched);
            } else if (outcome.isOk()) {
                acks.finished(oldest.fetched.tag);
            } else {
                failed(oldest, outcome);
            }
        }
    }

    /** A replay that was turned away is kept. Any other letter stays unacked, and is handed back when the pass ends. */
    private void failed(Unsettled sent, Result<Confirmed, ValidationError> outcome) {
        Throwable cause = outcome.toTry().getCause();
        if (outcome instanceof Result.Err<Confirmed, ValidationError> invalid && sent.replay && copies.edits()) {
            failures.add(sent.fetched.letter, "its edit cannot be sent: " + invalid.error());
            keep(sent.fetched);
        } else if (outcome instanceof Result.Err<Confirmed, ValidationError> invalid) {
            failures.add(sent.fetched.letter, "it cannot be copied, so it was requeued: " + invalid.error());
            acks.leaveOneUnacked();
            if (sent.fetched.selected) {
                unmarked.add(sent.fetched.letter);
            }
        } else if (sent.replay && cause instanceof PublishFailure failure && isRefusal(failure.reason())) {
            boolean missing = failure.reason().equals(PublishFailure.Reason.UNROUTABLE);
            failures.add(
                    sent.fetched.letter,
                    missing ? "that queue does not exist" : "that queue refused it, and may be full");
            keep(sent.fetched);
        } else if (cause instanceof PublishFailure failure && wasInterruptedUnsent(failure)) {
            keep(sent.fetched);
            stop(new InterruptedIOException("interrupted"));
        } else {
            copiesFail = true;
            acks.leaveOneUnacked();
            stop(cause);
        }
    }

    private static boolean wasInterruptedUnsent(PublishFailure failure) {
        return failure.reason().equals(PublishFailure.Reason.INTERRUPTED) && !failure.maybeDelivered();
    }

    private static boolean isRefusal(PublishFailure.Reason reason) {
        return reason.equals(PublishFailure.Reason.UNROUTABLE) || reason.equals(PublishFailure.Reason.NACKED);
    }

    private void stop(Throwable cause) {
        if (trouble == null) {
            trouble = cause;
        }
    }
}
