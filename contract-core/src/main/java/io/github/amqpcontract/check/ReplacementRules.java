package io.github.amqpcontract.check;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.wire.Replacement;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for {@link Queue#replaces}. */
final class ReplacementRules {
    private final ContractParts parts;
    private final PartInternals internals;

    private ReplacementRules(ContractParts parts, PartInternals internals) {
        this.parts = parts;
        this.internals = internals;
    }

    static Stream<Problem> problems(ContractParts parts, PartInternals internals) {
        ReplacementRules rules = new ReplacementRules(parts, internals);
        return parts.findings(
                parts.queues(),
                queue -> queue.replaced()
                        .map(old -> rules.ofThePair(queue, old)
                                .<Collection<String>>map(List::of)
                                .orElseGet(() -> rules.ofTheOld(queue, old)))
                        .orElse(List.of()));
    }

    private Optional<String> ofThePair(Queue queue, Queue old) {
        if (QueueTypes.isMissing(old) || old.name().isBlank()) {
            return Optional.of(
                    queue + " replaces a queue that is null or has no name. Declare the old queue above it.");
        }
        String pair = queue + " replaces " + old;
        if (old.name().equals(queue.name())) {
            return Optional.of(pair + ", and the broker cannot have both under one name. Give the new queue another.");
        }
        if (queue.isStream() || old.isStream()) {
            return Optional.of(pair + ", but reading never empties a stream, and its readers' offsets fit no other."
                    + " Remove replaces(), and subscribe the new one beside the old.");
        }
        if (queue.isPerInstance() || old.isPerInstance()) {
            return Optional.of(pair
                    + ", but a per-instance queue goes with its worker, and can change freely. Remove replaces().");
        }
        if (old.isAutoDelete()) {
            return Optional.of(
                    pair + ", but the broker deletes that, with its messages, as soon as its workers let go of"
                            + " it. Remove replaces(): it goes by itself with its last worker.");
        }
        if (!Text.isShort(Replacement.longestName(queue, old))) {
            return Optional.of(pair + ", and the two names together are too long to record that on the broker."
                    + " Shorten the new one.");
        }
        for (Queue other : parts.queues()) {
            if (other.name().equals(old.name())) {
                return Optional.of(pair + ", which " + parts.label(other)
                        + " still uses. Move everything to the new queue, since the old one will be deleted.");
            }
            if (!other.name().equals(queue.name())
                    && other.replaced().map(Queue::name).equals(Optional.of(old.name()))) {
                return Optional.of(pair + ", and so does " + other + ". Only one queue can take over its messages.");
            }
        }
        return Optional.empty();
    }

    /** Workers go on consuming the old queue, so it must be one that they could consume. */
    private Collection<String> ofTheOld(Queue queue, Queue old) {
        List<String> problems = new ArrayList<>(internals.problems(old.retry()));
        problems.addAll(QueueRules.problems(old));
        if (!Partitions.isCount(internals.partitionCount(old).orElse(1))) {
            problems.add("its partitions are no power of two up to " + Partitions.MOST + ".");
        }
        if (old.deadLetterExchange().isEmpty()
                && !old.dropsPoison()
                && parts.sources().stream().map(Source::queue).anyMatch(queue::equals)) {
            problems.add("it has nowhere to put a failed message.");
        }
        return problems.stream()
                .map(problem -> queue + " replaces " + old + ": " + problem + " Give the old queue as it was declared.")
                .toList();
    }
}
