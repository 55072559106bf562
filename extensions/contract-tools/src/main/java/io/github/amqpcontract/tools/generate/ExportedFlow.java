package io.github.amqpcontract.tools.generate;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.document.AsyncApiExporter;
import io.github.amqpcontract.tools.document.FlowEntries;
import io.github.amqpcontract.tools.document.Manifest;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.topology.ArgumentTables;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.DelayNames;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.QueueTypes;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts delays, partitions and per-instance queues back in the place of what stands on the broker for them. */
final class ExportedFlow {
    private ExportedFlow() {}

    /** The channels are those of the consumed queues, by the queue's name. */
    static void restore(DocumentNode document, Map<String, DocumentNode> channels, ContractPlan plan) {
        for (DocumentNode operation : document.at("operations").children()) {
            if (longestDelay(operation).isPresent()) {
                removeDelayLevels(
                        operation
                                .at("channel", "bindings", "amqp", "exchange", "name")
                                .text()
                                .orElse(""),
                        operation,
                        plan);
            }
        }
        for (DocumentNode layout : document.at(Manifest.KEY, "flow", "layouts").children()) {
            String name = layout.key();
            String text = layout.text().orElse("");
            if (text.equals(FlowEntries.PER_INSTANCE)) {
                Queue queue = Queue.perInstance(name);
                DocumentNode channel = channels.getOrDefault(name, layout);
                for (Map.Entry<String, JsonNode> argument : DeclarationSettings.table(
                                channel.at(AsyncApiExporter.INSTANCE_ARGUMENTS))
                        .entrySet()) {
                    queue = queue.argument(argument.getKey(), ArgumentTables.value(argument.getValue()));
                }
                plan.queues.put(name, queue);
            } else if (text.matches("\\d{1,2} partitions")) {
                joinPartitions(name, Integer.parseInt(text.substring(0, text.indexOf(' '))), plan);
            } else {
                throw layout.unreadable("is not a layout that this release knows. Upgrade the tools.");
            }
        }
    }

    static Optional<Duration> longestDelay(DocumentNode send) {
        DocumentNode longest = send.child("x-amqp-longest-delay");
        try {
            return longest.text()
                    .map(text -> Duration.ofMillis(Duration.parse(text).toMillis()));
        } catch (DateTimeParseException | ArithmeticException malformed) {
            throw longest.unreadable("must be a duration such as PT2H.");
        }
    }

    private static void removeDelayLevels(String exchange, DocumentNode send, ContractPlan plan) {
        // With no exchange, the address is the queue's name, apart from two characters that AsyncAPI escapes.
        String address = send.at("channel", "address").text().orElse("");
        String prefix = DelayNames.prefix(exchange, address.replace("%3F", "?").replace("%23", "#"));
        remove(name -> DelayNames.isPartOf(prefix, name), plan);
    }

    private static void joinPartitions(String name, int count, ContractPlan plan) {
        Queue first = plan.queue(Partitions.queueName(name, 0));
        Queue joined = (QueueTypes.isQuorum(first) ? Queue.quorum(name) : Queue.classic(name)).partitions(count);
        for (Map.Entry<String, Object> argument : first.arguments().entrySet()) {
            joined = argument.getKey().equals(Arguments.SINGLE_ACTIVE_CONSUMER)
                    ? joined
                    : joined.argument(argument.getKey(), argument.getValue());
        }
        Set<String> parts = Stream.concat(
                        joined.partitions().stream().map(Queue::name),
                        Partitions.exchanges(joined).map(Exchange::name))
                .collect(Collectors.toSet());
        remove(parts::contains, plan);
        plan.queues.put(name, joined);
        for (BindingEntry binding : List.copyOf(plan.bindings)) {
            if (parts.contains(binding.destination())) {
                plan.bindings.remove(binding);
                plan.bindings.add(
                        new BindingEntry(binding.exchange(), "queue", name, binding.key(), binding.arguments()));
            }
        }
    }

    private static void remove(Predicate<String> names, ContractPlan plan) {
        plan.exchanges.keySet().removeIf(names);
        plan.queues.keySet().removeIf(names);
        plan.bindings.removeIf(binding -> names.test(binding.exchange()));
    }
}
