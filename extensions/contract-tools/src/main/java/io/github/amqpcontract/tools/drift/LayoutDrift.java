package io.github.amqpcontract.tools.drift;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.FlowEntries;
import io.github.amqpcontract.wire.Partitions;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A queue that the broker has in another number of partitions than the contract says. Declaring and binding what then looks
 * missing would move keys between partitions, so this one finding stands for all of that.
 *
 * @param onBroker zero if the broker has one plain queue
 */
record LayoutDrift(Queue queue, int onBroker) {

    /** The names are those of all that the broker has. */
    static List<LayoutDrift> of(Topology topology, Set<String> exchanges, Set<String> queues) {
        return topology.contractQueues().stream()
                .filter(queue -> !queue.isPerInstance() && !queue.isExisting())
                .flatMap(queue -> IntStream.rangeClosed(0, Partitions.MOST)
                        .filter(count -> count != queue.partitions().size())
                        .filter(count -> count == 0
                                ? queues.contains(queue.name())
                                : Partitions.isCount(count)
                                        && Partitions.exchanges(queue.partitions(count))
                                                .map(Exchange::name)
                                                .allMatch(exchanges::contains)
                                        && queues.contains(Partitions.queueName(queue.name(), count - 1)))
                        .mapToObj(count -> new LayoutDrift(queue, count)))
                .toList();
    }

    /** Whether the finding is about a part of the queue, in either layout. */
    boolean explains(DriftFinding finding) {
        return Stream.of(queue, onBroker == 0 ? queue : queue.partitions(onBroker))
                .flatMap(each -> Stream.of(
                                Stream.of(each.name()),
                                each.partitions().stream().map(Queue::name),
                                Partitions.exchanges(each).map(Exchange::name))
                        .flatMap(Function.identity()))
                .anyMatch(finding.name()::equals);
    }

    DriftFinding finding() {
        return new DriftFinding(
                "different",
                DriftFinding.QUEUE,
                queue.name(),
                "The queue \"" + queue.name() + "\" differs: it is " + FlowEntries.layout(onBroker)
                        + " on the broker and "
                        + FlowEntries.layout(queue.partitions().size()) + " in the contract. "
                        + DeclarationDrift.CHANGE_A_QUEUE,
                DriftFinding.NO_COMMAND);
    }
}
