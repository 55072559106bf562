package io.github.amqpcontract.testkit;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds and takes a source's dead letters. Thread-safe. */
final class DeadLetterFinder {
    private final DirectConnection direct;
    private final List<Topology> topologies;

    /** Taken from a queue that several sources share, and not asked for yet. Guarded by this object's monitor. */
    private final List<DeadLetter> setAside = new ArrayList<>();

    /** Only a contract says where a dead-letter exchange leads. {@code topologies} grows as the test meets them. */
    DeadLetterFinder(DirectConnection direct, List<Topology> topologies) {
        this.direct = direct;
        this.topologies = topologies;
    }

    /** The route's schema, as the first known contract that has it reads it. */
    <T> Schema<T> readerOf(Route<T> route) {
        return topologies.stream()
                .filter(topology -> topology.routes().contains(route))
                .findFirst()
                .map(topology -> topology.readerOf(route.schema()))
                .orElse(route.schema());
    }

    boolean allowsUnrouted(Route<?> route) {
        return topologies.stream().anyMatch(topology -> topology.allowsUnrouted(route));
    }

    List<String> queuesOf(Source<?> source) {
        if (knownQueuesOf(source.queue()).isEmpty()) {
            Contract.of(source).check().toEither().get().forEach(topologies::add);
        }
        return knownQueuesOf(source.queue());
    }

    boolean isDeadLetterQueue(String name) {
        return name.endsWith(".dlq")
                || topologies.stream()
                        .flatMap(topology -> topology.queues().stream())
                        .anyMatch(queue -> knownQueuesOf(queue).contains(name));
    }

    /** Takes up to {@code most} of the letters that failed on a queue. */
    synchronized List<DeadLetter> take(Queue failedOn, List<String> from, int most) {
        for (String queue : from) {
            for (int lacking = most - of(failedOn, most).size(); lacking > 0; ) {
                List<Encoded> taken = direct.take(queue, lacking).orElse(List.of());
                taken.forEach(message -> setAside.add(DeadLetter.of(message)));
                lacking = taken.size() < lacking ? 0 : most - of(failedOn, most).size();
            }
        }
        List<DeadLetter> letters = of(failedOn, most);
        setAside.removeAll(letters);
        return letters;
    }

    private List<DeadLetter> of(Queue failedOn, int most) {
        Set<String> names = new HashSet<>(Set.of(failedOn.name()));
        failedOn.partitions().forEach(partition -> names.add(partition.name()));
        return setAside.stream()
                .filter(letter -> letter.queue().map(names::contains).orElse(true))
                .limit(most)
                .toList();
    }

    private List<String> knownQueuesOf(Queue queue) {
        return topologies.stream()
                .flatMap(topology -> topology.deadLetterQueues(queue).stream())
                .map(Queue::name)
                .distinct()
                .toList();
    }
}
