package io.github.amqpcontract.tools.document;

import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.tools.topology.ExchangeEntry;
import io.github.amqpcontract.tools.topology.QueueEntry;
import java.util.Comparator;
import java.util.List;

/** Lists a topology for the manifest, in an order that does not depend on the order of its fields. */
final class ManifestEntries {
    private ManifestEntries() {}

    static Manifest manifest(Topology topology, List<RouteEntry> routes) {
        return new Manifest(
                Manifest.FORMAT_VERSION,
                topology.exchanges().stream()
                        .map(ExchangeEntry::of)
                        .sorted(Comparator.comparing(ExchangeEntry::name))
                        .toList(),
                topology.queues().stream()
                        .map(QueueEntry::of)
                        .sorted(Comparator.comparing(QueueEntry::name))
                        .toList(),
                topology.bindings().stream()
                        .map(BindingEntry::of)
                        .sorted(Comparator.comparing(BindingEntry::exchange)
                                .thenComparing(BindingEntry::destination)
                                .thenComparing(BindingEntry::destinationType)
                                .thenComparing(BindingEntry::key)
                                .thenComparing(binding -> binding.arguments().toString()))
                        .toList(),
                routes);
    }
}
