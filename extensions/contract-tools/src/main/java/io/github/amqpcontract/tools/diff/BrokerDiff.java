package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.Manifest;
import io.github.amqpcontract.tools.document.Neighbours;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.tools.topology.ExchangeEntry;
import io.github.amqpcontract.tools.topology.QueueEntry;
import io.github.amqpcontract.tools.topology.SettingDifference;
import io.github.amqpcontract.wire.DelayNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares what two contracts declare, given a broker on which the old one's declarations exist. */
final class BrokerDiff {
    private static final List<String> DECLARERS = List.of("new producers", "new consumers");

    private final List<Finding> findings = new ArrayList<>();

    private final Neighbours before;
    private final Neighbours after;
    private final Topology topology;

    private BrokerDiff(Neighbours before, Neighbours after, Topology topology) {
        this.topology = topology;
        this.before = before;
        this.after = after;
    }

    static List<Finding> between(ExportedDocument oldDocument, ExportedDocument currentDocument, Topology topology) {
        Manifest old = oldDocument.manifest();
        Manifest current = currentDocument.manifest();
        BrokerDiff diff = new BrokerDiff(oldDocument.neighbours(), currentDocument.neighbours(), topology);
        for (ExchangeEntry was : old.exchanges()) {
            current.exchanges().stream()
                    .filter(now -> now.name().equals(was.name()))
                    .forEach(now -> diff.changed("exchange", was.name(), was.differences(now)));
        }
        for (QueueEntry was : old.queues()) {
            topology.queues().stream()
                    .filter(now -> now.name().equals(was.name()))
                    .forEach(now -> diff.changed("queue", was.name(), was.differences(now, topology)));
        }
        diff.bindings(
                old,
                current,
                currentDocument.replaces().values().stream()
                        .flatMap(replaced -> replaced.parts().stream())
                        .collect(Collectors.toSet()));
        return diff.findings;
    }

    private void changed(String kind, String name, List<SettingDifference> differences) {
        if (isLeftToItsOwner(kind, name)) {
            return;
        }
        for (SettingDifference difference : differences) {
            findings.add(new Finding(
                    difference.refused(),
                    kind + "-changed",
                    kind + " \"" + name + "\"",
                    difference.setting() + " changed from " + difference.first() + " to " + difference.second()
                            + ", which the broker " + (difference.refused() ? "refuses" : "ignores") + " while the "
                            + kind + " exists",
                    difference.refused() ? DECLARERS : List.of(),
                    List.of(),
                    difference.refused() ? advice(kind, name) : ""));
        }
    }

    private String advice(String kind, String name) {
        if (kind.equals("exchange")) {
            return "";
        }
        Queue queue = topology.contractQueue(name).orElse(null);
        return queue == null || queue.isStream() ? "" : QueueAdvice.toChange(queue.name());
    }

    /**
     * Those of routes are compared with their routes, and so are delays, however a release lays them out.
     * What belongs to a replaced queue is for migrate to remove.
     */
    private void bindings(Manifest old, Manifest current, Set<String> replaced) {
        Set<String> accountedFor = Stream.concat(
                        current.bindings().stream(),
                        old.routes().stream()
                                .flatMap(route -> route.receivers().stream())
                                .flatMap(receiver -> receiver.bindings().stream()))
                .map(BindingEntry::describe)
                .collect(Collectors.toSet());
        old.bindings().stream()
                .filter(binding -> !DelayNames.isPart(binding.exchange()) && !replaced.contains(binding.destination()))
                .map(BindingEntry::describe)
                .filter(binding -> !accountedFor.contains(binding))
                .forEach(binding -> findings.add(new Finding(
                        false,
                        "binding-removed",
                        binding,
                        "is no longer declared, and stays on the broker until it is unbound",
                        List.of(),
                        List.of())));
    }

    /** What is never declared cannot be refused. Once it is declared again, the document cannot say what the broker has. */
    private boolean isLeftToItsOwner(String kind, String name) {
        if (before.isExisting(kind, name) && !after.isExisting(kind, name)) {
            findings.add(new Finding(
                    true,
                    kind + "-changed",
                    kind + " \"" + name + "\"",
                    "is no longer existing(), and the broker refuses to declare it unless its arguments there are the contract's",
                    DECLARERS,
                    List.of()));
        }
        return before.isExisting(kind, name) || after.isExisting(kind, name);
    }
}
