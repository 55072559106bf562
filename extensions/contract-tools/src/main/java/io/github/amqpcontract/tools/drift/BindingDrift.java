package io.github.amqpcontract.tools.drift;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.Partitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the contract's bindings that are missing, and the bindings on its own queues that it does not have. */
final class BindingDrift {
    private BindingDrift() {}

    static List<DriftFinding> between(
            Topology topology, List<Binding> wanted, List<BrokerBinding> found, CurlCommands commands) {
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
        Function<BindingEntry, String> effect =
                binding -> (keyless.contains(binding.exchange()) ? binding.withKey("") : binding).describe();
        Set<String> inContract =
                wanted.stream().map(BindingEntry::of).map(effect).collect(Collectors.toSet());
        Set<String> onBroker =
                found.stream().map(BrokerBinding::entry).map(effect).collect(Collectors.toSet());

        List<DriftFinding> findings = new ArrayList<>();
        for (Binding binding : wanted) {
            BindingEntry entry = BindingEntry.of(binding);
            if (!onBroker.contains(effect.apply(entry))) {
                findings.add(new DriftFinding(
                        "missing",
                        DriftFinding.BINDING,
                        entry.destination(),
                        "The " + entry.describe() + " does not exist.",
                        commands.bind(binding)));
            }
        }
        for (BrokerBinding binding : found) {
            if ((binding.toQueue() ? ours : partitioning).contains(binding.destination())
                    && !inContract.contains(effect.apply(binding.entry()))) {
                findings.add(new DriftFinding(
                        "stale-binding",
                        DriftFinding.BINDING,
                        binding.destination(),
                        "The " + binding.entry().describe()
                                + " is not in the contract, so the queue gets messages that nothing expects.",
                        commands.unbind(binding)));
            }
        }
        return findings;
    }
}
