package io.github.amqpcontract.migrate.steps;

import static io.github.amqpcontract.migrate.steps.MigrationSession.count;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.topology.QueueLoad;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Gives the old queue's dead letters, and those who listen to them, to the new queue. */
record DeadLetterMove(MigrationSession session, Replacement replacement) {
    /** Where the letters of the old queue's own dead-letter queue go. */
    Optional<Queue> target() {
        return replacement.topology().deadLetterQueues(replacement.queue()).stream()
                .filter(queue -> queue.partitions().isEmpty() && !queue.isPerInstance())
                .findFirst();
    }

    /** On an exchange that other queues share, listeners would also get letters that they never asked for. */
    boolean carriesListeners() {
        return replacement.queue().equals(replacement.queue().deadLetterQueue());
    }

    void carryListeners(OldParts parts) throws IOException {
        String exchange = OldParts.deadLetterExchange(replacement.queue());
        for (BrokerBinding listener : carriesListeners() ? parts.deadLetterListeners() : List.<BrokerBinding>of()) {
            session.calls.require(channel -> BindingEnd.of(listener.entry())
                    .bind(channel, exchange, listener.key(), BindingEnd.arguments(listener.entry())));
        }
    }

    /** Why the old queue's own dead-letter queue and exchange cannot be deleted, as the end of a sentence. */
    Optional<String> whyItStays(OldParts parts) throws IOException {
        List<String> senders = parts.otherDeadLetterSenders();
        if (!senders.isEmpty()) {
            return Optional.of("it also gets messages from " + String.join(", ", senders));
        }
        QueueLoad load =
                QueueLoad.of(session.calls, parts.ownDeadLetterQueue().stream().toList());
        if (load.consumers() > 0) {
            return Optional.of("it has a consumer");
        }
        return load.ready() > 0 && target().isEmpty()
                ? Optional.of("it holds letters, and the contract has no dead-letter queue for " + replacement.queue())
                : Optional.empty();
    }

    /** Moves the letters out of the old queue's own dead-letter queue. If that stays, so do the letters of others. */
    void moveOwn(OldParts parts, boolean stays) throws IOException, InterruptedException {
        Queue own = parts.ownDeadLetterQueue().orElse(null);
        if (own == null) {
            return;
        }
        MovedCopies copies = new MovedCopies(replacement);
        Queue target = target().orElse(own);
        long moved = new MessageMover(session, replacement).move(own, raw -> {
            DeadLetter letter = DeadLetter.of(raw);
            return copies.ofLetter(letter, stays && !copies.isOfTheOldQueue(letter) ? own : target);
        });
        if (moved > 0) {
            session.done(
                    stays
                            ? renamedIn(own, moved)
                            : "Moved " + count(moved, "dead letter") + " from " + own + " to " + target + ".");
        }
    }

    /** Sends each letter in a shared dead-letter queue round once, so that a replay of the old queue's goes to the new. */
    void renameShared(OldParts parts) throws IOException, InterruptedException {
        MovedCopies copies = new MovedCopies(replacement);
        for (Queue shared : parts.sharedDeadLetterQueues()) {
            long moved = new MessageMover(session, replacement)
                    .move(shared, raw -> copies.ofLetter(DeadLetter.of(raw), shared));
            if (moved > 0) {
                session.done(renamedIn(shared, moved));
            }
        }
    }

    private String renamedIn(Queue queue, long letters) {
        return "Went through " + count(letters, "dead letter") + " in " + queue + ", and gave those of "
                + replacement.old() + " to " + replacement.queue() + ".";
    }
}
