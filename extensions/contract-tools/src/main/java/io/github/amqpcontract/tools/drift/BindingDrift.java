package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.Partitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Finds the contract's bindings that are missing, and the bindings on its own queues that it does not have. */
final class BindingDrift {
    private record Link(
            String source, boolean toQueue, String destination, String key, Map<String, JsonNode> arguments) {
        String describe() {
            return "The binding from \"" + source + "\" to the " + (toQueue ? "queue" : "exchange") + " \""
                    + destination + "\" on \"" + key + "\"" + (arguments.isEmpty() ? "" : " with " + arguments);
        }
    }

    private BindingDrift() {}

    static List<DriftFinding> between(Topology topology, List<BrokerBinding> found, CurlCommands commands) {
        List<Binding> wanted = topology.bindings();
        Set<Link> inContract = wanted.stream().map(BindingDrift::link).collect(Collectors.toSet());
        Set<Link> onBroker = found.stream().map(BindingDrift::link).collect(Collectors.toSet());
        // A partitioned queue is bound by way of exchanges of its own.
        Set<String> partitioning = topology.contractQueues().stream()
                .flatMap(Partitions::exchanges)
                .map(Exchange::name)
                .collect(Collectors.toSet());
        Set<String> ours = topology.queues().stream()
                .filter(queue -> !queue.isExisting())
                .map(Queue::name)
                .collect(Collectors.toSet());
        Set<String> keyless = wanted.stream()
                .map(Binding::exchange)
                .filter(exchange -> !ExchangeTypes.routesByKey(exchange) && !ExchangeTypes.isPlugin(exchange))
                .map(Exchange::name)
                .collect(Collectors.toSet());
        // Where the exchange ignores keys, a binding with any key does the same job.
        UnaryOperator<Link> effect = link -> keyless.contains(link.source)
                ? new Link(link.source, link.toQueue, link.destination, "", link.arguments)
                : link;
        Set<Link> inEffect = onBroker.stream().map(effect).collect(Collectors.toSet());

        List<DriftFinding> findings = new ArrayList<>();
        for (Binding binding : wanted) {
            Link link = link(binding);
            if (!inEffect.contains(link)) {
                findings.add(new DriftFinding(
                        "missing",
                        DriftFinding.BINDING,
                        link.destination,
                        link.describe() + " does not exist.",
                        commands.bind(binding)));
            }
        }
        for (BrokerBinding binding : found) {
            Link link = link(binding);
            if ((link.toQueue ? ours : partitioning).contains(link.destination)
                    && !inContract.contains(effect.apply(link))) {
                findings.add(new DriftFinding(
                        "stale-binding",
                        DriftFinding.BINDING,
                        link.destination,
                        link.describe() + " is not in the contract, so the queue gets messages that nothing expects.",
                        commands.unbind(binding)));
            }
        }
        return findings;
    }

    private static Link link(Binding binding) {
        return new Link(
                binding.exchange().name(),
                binding.toQueue().isPresent(),
                CurlCommands.destination(binding),
                binding.key(),
                ArgumentTables.comparable(ArgumentTables.json(binding.arguments())));
    }

    private static Link link(BrokerBinding binding) {
        return new Link(
                binding.source(),
                binding.toQueue(),
                binding.destination(),
                binding.key(),
                ArgumentTables.comparable(binding.arguments()));
    }
}
