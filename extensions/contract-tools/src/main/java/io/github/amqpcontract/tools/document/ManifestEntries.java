package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.Manifest.BindingEntry;
import io.github.amqpcontract.tools.document.Manifest.ExchangeEntry;
import io.github.amqpcontract.tools.document.Manifest.QueueEntry;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lists a topology for the manifest, in an order that does not depend on the order of its fields. */
public final class ManifestEntries {
    private ManifestEntries() {}

    static Manifest manifest(Topology topology, List<RouteEntry> routes) {
        return new Manifest(
                Manifest.FORMAT_VERSION,
                topology.exchanges().stream()
                        .map(ManifestEntries::entry)
                        .sorted(Comparator.comparing(ExchangeEntry::name))
                        .toList(),
                topology.queues().stream()
                        .map(ManifestEntries::entry)
                        .sorted(Comparator.comparing(QueueEntry::name))
                        .toList(),
                topology.bindings().stream()
                        .map(ManifestEntries::entry)
                        .sorted(Comparator.comparing(BindingEntry::exchange)
                                .thenComparing(BindingEntry::destination)
                                .thenComparing(BindingEntry::destinationType)
                                .thenComparing(BindingEntry::key)
                                .thenComparing(binding -> binding.arguments().toString()))
                        .toList(),
                routes);
    }

    static BindingEntry entry(Binding binding) {
        return new BindingEntry(
                binding.exchange().name(),
                binding.toQueue().isPresent() ? "queue" : "exchange",
                binding.toQueue()
                        .map(Queue::name)
                        .or(() -> binding.toExchange().map(Exchange::name))
                        .orElseThrow(),
                binding.key(),
                table(binding.arguments()));
    }

    private static ExchangeEntry entry(Exchange exchange) {
        return new ExchangeEntry(
                exchange.name(),
                exchange.type(),
                exchange.isDurable(),
                exchange.isAutoDelete(),
                exchange.isInternal(),
                table(exchange.arguments()));
    }

    private static QueueEntry entry(Queue queue) {
        return new QueueEntry(queue.name(), queue.isDurable(), queue.isAutoDelete(), table(queue.arguments()));
    }

    public static Map<String, JsonNode> table(Map<String, Object> arguments) {
        Map<String, JsonNode> table = new TreeMap<>();
        arguments.forEach((name, value) -> table.put(name, DocumentFormats.JSON.valueToTree(value)));
        return table;
    }
}
