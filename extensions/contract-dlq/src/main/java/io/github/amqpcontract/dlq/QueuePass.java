package io.github.amqpcontract.dlq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.PlainChannel;
import io.github.amqpcontract.client.PublishFailure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
        DELETE
    }

    /** A fetched letter whose copy is on its way, to the queue that failed or to the back of this one. */
    private record Unsettled(
            long tag, DeadLetter letter, boolean replay, CompletableFuture<Result<Confirmed, ValidationError>> copy) {}

    /** Also the most letters that a crash can repeat. Fetching is the slower side, so more would gain nothing. */
    private static final int WINDOW = 16;

    private static final int WINDOW_BYTES = 4 << 20;

    private final Channel channel;
    private final Client client;
    private final String queue;
    private final Action action;
    private final PassCopies copies;
    private final Deque<Unsettled> unsettled = new ArrayDeque<>();
    private final LetterCounts selected = new LetterCounts();
    private final LetterCounts failures = new LetterCounts();
    private long seen;
    private long removed;
    private @Nullable Throwable trouble;

    QueuePass(Channel channel, Client client, String queue, Action action) {
        this.channel = channel;
        this.client = client;
        this.queue = queue;
        this.action = action;
        this.copies = new PassCopies(queue);
    }

    Result<Report, ContractError> run(
            long depth, Selection selection, Consumer<? super DeadLetter> viewer, DeadLetterQueue.Progress progress) {
        Instant start = Instant.now();
        try {
            // A fetch counts as a delivery, so none is made unless its copy can follow.
            if (depth > 0) {
                client.publish(copies.probe()).getOrThrow();
            }
            while (seen < depth && trouble == null && next(letter -> select(letter, selection, start, viewer))) {
                progress.update(seen, depth);
            }
        } catch (IOException | RuntimeException failure) {
            stop(failure);
        }
        try {
            settle(0);
            // An ack has no answer. This does, and so keeps the last acks from being cut off by the close.
            channel.queueDeclarePassive(queue);
        } catch (IOException | RuntimeException failure) {
            stop(failure);
        }
        return trouble == null
                ? Result.ok(new Report(seen, removed, selected.groups(), failures.groups()))
                : Result.defect(new IOException(
                        "Stopped after " + seen + " of " + depth + " letters, " + removed + " of them removed: "
                                + describe(trouble),
                        trouble));
    }

    /** False once the queue has run out. */
    private boolean next(Predicate<DeadLetter> isSelected) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted");
        }
        GetResponse fetched = channel.basicGet(queue, false);
        if (fetched == null) {
            return false;
        }
        Encoded message = PlainChannel.encoded(fetched);
        if (copies.isOurs(message)) {
            // A priority let it overtake older letters. It stays unacked, out of the way, until the channel closes.
            return true;
        }
        seen++;
        long tag = fetched.getEnvelope().getDeliveryTag();
        DeadLetter letter = DeadLetter.of(PassCopies.identified(message));
        switch (isSelected.test(letter) ? action : Action.KEEP) {
            case KEEP -> keep(tag, letter);
            case REPLAY -> replay(tag, letter);
            case DELETE -> remove(tag);
        }
        settle(WINDOW - 1);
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

    private void keep(long tag, DeadLetter letter) {
        unsettled.add(new Unsettled(tag, letter, false, client.publishAsync(copies.kept(letter))));
    }

    private void replay(long tag, DeadLetter letter) {
        Optional<Encoded> copy = copies.replay(letter);
        if (copy.isPresent()) {
            unsettled.add(new Unsettled(tag, letter, true, client.publishAsync(copy.get())));
        } else {
            failures.add(letter, "the letter does not name the queue on which it failed");
            keep(tag, letter);
        }
    }

    private void remove(long tag) throws IOException {
        channel.basicAck(tag, false);
        removed++;
    }

    /** Settles those whose outcome is known, and waits for more until no more than this many are left. */
    private void settle(int mayRemain) throws IOException {
        while (!unsettled.isEmpty()
                && (unsettled.size() > mayRemain
                        || unsettled.element().copy.isDone()
                        || unsettled.stream()
                                        .mapToLong(each -> each.letter.raw().bodySize())
                                        .sum()
                                > WINDOW_BYTES)) {
            Unsettled oldest = unsettled.remove();
            Result<Confirmed, ValidationError> outcome = oldest.copy.join();
            if (outcome.isOk() && oldest.replay) {
                remove(oldest.tag);
            } else if (outcome.isOk()) {
                channel.basicAck(oldest.tag, false);
            } else {
                failed(oldest, outcome);
            }
        }
    }

    /** A replay that was turned away is kept. Any other letter stays unacked, for the broker to take back. */
    private void failed(Unsettled sent, Result<Confirmed, ValidationError> outcome) {
        Throwable cause = outcome.toTry().getCause();
        if (outcome instanceof Result.Err<Confirmed, ValidationError> invalid) {
            failures.add(sent.letter, "it cannot be copied, so it was requeued: " + invalid.error());
        } else if (sent.replay && cause instanceof PublishFailure failure && isRefusal(failure.reason())) {
            boolean missing = failure.reason().equals(PublishFailure.Reason.UNROUTABLE);
            failures.add(sent.letter, missing ? "that queue does not exist" : "that queue refused it, and may be full");
            keep(sent.tag, sent.letter);
        } else {
            stop(cause);
        }
    }

    private static boolean isRefusal(PublishFailure.Reason reason) {
        return reason.equals(PublishFailure.Reason.UNROUTABLE) || reason.equals(PublishFailure.Reason.NACKED);
    }

    private void stop(Throwable cause) {
        if (trouble == null) {
            trouble = cause;
        }
    }

    /** amqp-client wraps the broker's words in an exception that has none. */
    private static String describe(Throwable failure) {
        return failure.getMessage() != null
                ? failure.getMessage()
                : failure.getCause() == null ? failure.toString() : describe(failure.getCause());
    }
}
