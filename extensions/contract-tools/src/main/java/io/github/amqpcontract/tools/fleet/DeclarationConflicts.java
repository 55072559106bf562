package io.github.amqpcontract.tools.fleet;

import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.diff.Finding;
import io.github.amqpcontract.tools.diff.QueueAdvice;
import io.github.amqpcontract.tools.document.Manifest;
import io.github.amqpcontract.tools.document.ReplacedEntry;
import io.github.amqpcontract.tools.topology.ExchangeEntry;
import io.github.amqpcontract.tools.topology.QueueEntry;
import io.github.amqpcontract.tools.topology.SettingDifference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the queues and exchanges that the candidate declares in another way than a deployed service does.
 *
 * @param topology the candidate's
 * @param label what findings call the other service
 */
record DeclarationConflicts(DeployedService candidate, Topology topology, DeployedService other, String label) {

    List<Finding> all() {
        List<Finding> findings = new ArrayList<>();
        Manifest theirs = other.document().manifest();
        Manifest ours = candidate.document().manifest();
        for (ExchangeEntry exchange : without(theirs.exchanges(), ours.exchanges())) {
            ours.exchanges().stream()
                    .filter(own -> own.name().equals(exchange.name()) && bothDeclare("exchange", own.name()))
                    .flatMap(own -> exchange.differences(own).stream())
                    .forEach(difference -> findings.add(conflict("exchange", exchange.name(), difference)));
        }
        for (QueueEntry queue : without(theirs.queues(), ours.queues())) {
            topology.queues().stream()
                    .filter(own -> own.name().equals(queue.name()) && bothDeclare("queue", own.name()))
                    .flatMap(own -> queue.differences(own, topology).stream())
                    .forEach(difference -> findings.add(conflict("queue", queue.name(), difference)));
        }
        Set<String> consumed = candidate.document().consumedQueues();
        for (String queue : other.document().consumedQueues()) {
            String layout = other.document().flow().layoutOf(queue);
            Stream.concat(
                            Stream.of(candidate.document().flow().layoutOf(queue))
                                    .filter(unused -> consumed.contains(queue)),
                            candidate.document().replaces().values().stream()
                                    .filter(replaced -> replaced.name().equals(queue))
                                    .map(ReplacedEntry::layout))
                    .filter(own -> !own.equals(layout))
                    .forEach(own -> findings.add(
                            conflict("queue", queue, new SettingDifference("its layout", layout, own, true))));
        }
        return findings;
    }

    /** Services that share a contract's class have most of their declarations in common. */
    private static <E> List<E> without(List<E> entries, List<E> same) {
        return entries.stream()
                .filter(Predicate.not(Set.copyOf(same)::contains))
                .toList();
    }

    private boolean bothDeclare(String kind, String name) {
        return !candidate.document().neighbours().isExisting(kind, name)
                && !other.document().neighbours().isExisting(kind, name);
    }

    private Finding conflict(String kind, String name, SettingDifference difference) {
        boolean isQueue = kind.equals("queue");
        return new Finding(
                difference.refused(),
                kind + "-conflict",
                kind + " \"" + name + "\"",
                difference.setting() + " is " + difference.first() + " in " + label + " and " + difference.second()
                        + " in " + candidate.name(),
                List.of(candidate.name()),
                isQueue ? List.of(name) : List.of(),
                topology.contractQueue(name)
                        .filter(queue -> isQueue && difference.refused() && !queue.isStream())
                        .map(queue -> QueueAdvice.toChange(queue.name()))
                        .orElse(""));
    }
}
