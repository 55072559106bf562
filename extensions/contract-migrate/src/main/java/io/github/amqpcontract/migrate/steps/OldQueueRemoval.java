package io.github.amqpcontract.migrate.steps;

import static io.github.amqpcontract.migrate.steps.MigrationSession.count;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.topology.MigrationRecord;
import io.github.amqpcontract.client.topology.QueueLoad;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what is left of a retired queue. A quorum queue cannot be deleted on the condition that it is empty, and AMQP's count
 * leaves out messages that are unacked or being dead-lettered. So a queue goes only once nothing is bound to it, nobody consumes it,
 * and it has been empty for long enough that the management API's fuller count agrees.
 */
final class OldQueueRemoval {
    /** The management API's figures are up to five seconds old. */
    static final Duration QUIET = Duration.ofSeconds(6);

    private final MigrationSession session;
    private final Replacement replacement;
    private final DeadLetterMove letters;

    /** Null until the first look. */
    private @Nullable Deadline quietBy;

    OldQueueRemoval(MigrationSession session, Replacement replacement) {
        this.session = session;
        this.replacement = replacement;
        this.letters = new DeadLetterMove(session, replacement);
    }

    /** The queues that are to be deleted, each before those that it sends messages to. */
    List<Queue> queues(OldParts parts) throws IOException {
        List<Queue> all = new ArrayList<>(parts.waiting());
        all.addAll(parts.consumed());
        if (letters.whyItStays(parts).isEmpty()) {
            parts.ownDeadLetterQueue().ifPresent(all::add);
        }
        return all;
    }

    List<String> exchanges(OldParts parts) throws IOException {
        boolean inUse = letters.whyItStays(parts).isPresent()
                || (!letters.carriesListeners() && !parts.deadLetterListeners().isEmpty());
        return parts.ownExchanges().stream()
                .filter(name -> !inUse || !name.equals(OldParts.deadLetterExchange(replacement.old())))
                .toList();
    }

    /** A message may have come just now. */
    void disturbed() {
        quietBy = Deadline.in(QUIET);
    }

    /** Takes one look, and moves on what has come since the last. Says whether all is deleted. */
    boolean tryOnce(OldParts parts) throws IOException, InterruptedException {
        List<Queue> queues = queues(parts);
        QueueLoad load = QueueLoad.of(session.calls, queues);
        if (!load.seemsIdle() || quietBy == null) {
            moveOn(parts);
            disturbed();
        }
        boolean quiet = queues.isEmpty() || (quietBy != null && quietBy.hasPassed());
        long held = quiet ? parts.messagesIn(queues) : load.ready();
        if (held > 0 || !quiet) {
            session.say(
                    replacement.old(),
                    held > 0
                            ? "Waiting for " + count(held, "message") + " to leave " + replacement.old()
                                    + " and its companions."
                            : "Making sure that " + replacement.old() + " stays empty and unused.");
            return false;
        }
        if (!QueueLoad.isIdle(session.calls, replacement, queues)) {
            return false;
        }
        if (letters.whyItStays(parts).isPresent()) {
            letters.moveOwn(parts, true);
        }
        letters.renameShared(parts);
        return delete(parts, queues);
    }

    private void moveOn(OldParts parts) throws IOException, InterruptedException {
        MovedCopies copies = new MovedCopies(replacement);
        for (Queue queue : parts.consumed()) {
            long moved = new MessageMover(session, replacement).move(queue, copies::ofMessage);
            if (moved > 0) {
                session.done(
                        "Moved " + count(moved, "message") + " from " + queue + " to " + replacement.queue() + ".");
            }
        }
        if (letters.whyItStays(parts).isEmpty()) {
            letters.moveOwn(parts, false);
        }
    }

    private boolean delete(OldParts parts, List<Queue> queues) throws IOException {
        List<String> exchanges = exchanges(parts);
        for (Queue queue : queues) {
            if (!deleteIfIdle(queue)) {
                return false;
            }
        }
        // Notes that are left in it are of no use now, and the broker deletes it after a week.
        for (Queue notes :
                parts.standing(Stream.of(Names.crashNotes(replacement.old().name())))) {
            var unused = deleteIfIdle(notes);
        }
        for (String exchange : exchanges) {
            session.calls.require(channel -> channel.exchangeDelete(exchange));
        }
        session.calls.require(channel -> channel.queueDelete(new MigrationRecord(session.calls, replacement).signal()));
        describe(queues, exchanges).ifPresent(parted -> session.done("Deleted " + parted + "."));
        return true;
    }

    private boolean deleteIfIdle(Queue queue) throws IOException {
        if (!QueueLoad.isIdle(session.calls, replacement, List.of(queue))) {
            return false;
        }
        if (!QueueTypes.isQuorum(queue)) {
            return session.calls
                    .attempt(channel -> channel.queueDelete(queue.name(), true, true))
                    .map(refusal -> {
                        session.say(replacement.old(), "Cannot delete " + queue + " yet: " + refusal.getReplyText());
                        return false;
                    })
                    .orElse(true);
        }
        session.calls.require(channel -> {
            int lost = channel.queueDelete(queue.name()).getMessageCount();
            if (lost > 0) {
                throw new IOException(
                        count(lost, "message") + " came to " + queue + " in the instant of its deletion, and"
                                + " went with it. A publisher of an earlier release is still running: deploy it, and send them again.");
            }
        });
        return true;
    }

    static Optional<String> describe(List<Queue> queues, List<String> exchanges) {
        return Optional.of(Stream.concat(
                                queues.stream().map(Queue::toString),
                                exchanges.stream().map(name -> "exchange \"" + name + "\""))
                        .collect(Collectors.joining(", ")))
                .filter(text -> !text.isEmpty());
    }
}
