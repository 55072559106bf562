package io.github.amqpcontract.migrate.steps;

import static io.github.amqpcontract.migrate.steps.MigrationSession.count;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.topology.QueueLoad;
import io.github.amqpcontract.tools.drift.PolicyNames;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Says what a run has left to do for one queue, and what its user should know.
 *
 * @param stays whether the old queue is to stay, because it is addressed by name
 */
record MigrationPlan(MigrationSession session, OldParts parts, MigrationStep step, boolean stays) {
    List<String> steps() throws IOException {
        Replacement replacement = parts.replacement();
        Queue old = replacement.old();
        BindingSwitch bindings = new BindingSwitch(session, replacement);
        List<String> steps = new ArrayList<>();
        if (!step.isAtLeast(MigrationStep.SWITCHED) || bindings.isUnfinished(parts)) {
            steps.add("Switch " + count(bindings.toMove(parts).size(), "binding")
                    + (replacement.directCommands().isEmpty() ? "" : " and the publishers that know both queues")
                    + " from "
                    + old + " to " + replacement.queue() + ".");
        }
        long ready = ready(parts.consumed());
        if (!step.isAtLeast(MigrationStep.DRAINED)) {
            steps.add("Wait until the workers have finished " + old + ", which holds " + count(ready, "ready message")
                    + ".");
        } else if (ready > 0 && step == MigrationStep.RETIRED) {
            steps.add("Move " + count(ready, "message") + " from " + old + " to " + replacement.queue()
                    + ". Those that both queues got will be handled again, unless an inbox knows them.");
        }
        long waiting = ready(parts.waiting());
        if (waiting > 0 && !stays) {
            steps.add("Wait for " + count(waiting, "message") + " to come back from retries and delays.");
        }
        DeadLetterMove letters = new DeadLetterMove(session, replacement);
        long dead = ready(parts.ownDeadLetterQueue().stream().toList());
        if (dead > 0 && letters.whyItStays(parts).isEmpty()) {
            steps.add("Move " + count(dead, "dead letter") + " to "
                    + letters.target().orElseThrow() + ".");
        }
        if (!stays) {
            OldQueueRemoval removal = new OldQueueRemoval(session, replacement);
            OldQueueRemoval.describe(removal.queues(parts), removal.exchanges(parts))
                    .ifPresent(parted -> steps.add("Delete " + parted + "."));
        }
        return steps;
    }

    List<String> notes() throws IOException, InterruptedException {
        Replacement replacement = parts.replacement();
        DeadLetterMove letters = new DeadLetterMove(session, replacement);
        List<String> notes = new ArrayList<>();
        List<BindingEntry> own =
                replacement.entrances().stream().map(BindingEntry::of).toList();
        for (BrokerBinding binding : new BindingSwitch(session, replacement).toMove(parts)) {
            BindingEntry entry = binding.entry();
            if (own.stream()
                    .noneMatch(each -> each.exchange().equals(entry.exchange())
                            && each.filter().equals(entry.filter()))) {
                notes.add("The " + entry.describe() + " is not the contract's. It is carried over to "
                        + replacement.queue() + ".");
            }
        }
        for (BrokerBinding listener : parts.deadLetterListeners()) {
            notes.add("The " + listener.entry().describe() + " is not the contract's. "
                    + (letters.carriesListeners()
                            ? "It is carried over to the new queue's dead-letter exchange."
                            : "It stays, and gets none of the new queue's dead letters."));
        }
        if (!parts.consumed().isEmpty()) {
            policies(
                    parts.consumed().get(0),
                    BrokerQueues.standingFor(replacement.queue()).get(0),
                    notes);
        }
        Queue oldLetters = parts.ownDeadLetterQueue().orElse(null);
        if (oldLetters != null) {
            letters.whyItStays(parts).ifPresent(why -> notes.add("The " + oldLetters + " stays, because " + why + "."));
            if (letters.target().isPresent()) {
                policies(oldLetters, letters.target().get(), notes);
            }
        }
        if (stays && !parts.consumed().isEmpty()) {
            notes.add("The " + replacement.old()
                    + " is addressed by name, so it stays and is consumed. Once every publisher" + " knows "
                    + replacement.queue() + ", run migrate --retire.");
        }
        return notes;
    }

    private void policies(Queue old, Queue successor, List<String> notes) throws IOException, InterruptedException {
        for (String policy : PolicyNames.applyingOnlyTo(session.management, old, successor)) {
            notes.add("The " + policy + " applies to " + old + " and not to " + successor
                    + ". If it should, change it before the switch.");
        }
    }

    private long ready(List<Queue> queues) throws IOException {
        return QueueLoad.of(session.calls, queues).ready();
    }
}
