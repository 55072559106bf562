package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.tools.management.ManagementSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a virtual host, and lists its findings in the order in which they can be mended. */
public final class DriftSearch {
    private DriftSearch() {}

    public static List<DriftFinding> find(Topology topology, ManagementReader reader, ManagementSettings settings)
            throws IOException, InterruptedException {
        List<Exchange> exchanges = topology.exchanges().stream()
                .filter(exchange -> !exchange.name().isEmpty())
                .toList();
        List<Queue> queues = topology.queues();
        FoundQueues foundQueues =
                FoundQueues.read(reader, queues.stream().map(Queue::name).collect(Collectors.toSet()));
        Map<String, JsonNode> foundExchanges = reader.named(
                "exchanges", exchanges.stream().map(Exchange::name).collect(Collectors.toSet()), other -> true);
        List<BrokerBinding> foundBindings = BrokerBinding.read(reader);
        List<BrokerPolicy> policies = BrokerPolicy.read(reader);
        List<QueueUse> uses = QueueUse.all(topology, foundQueues);

        CurlCommands commands = new CurlCommands(settings);
        DeclarationDrift declarations = new DeclarationDrift(topology, commands);
        PolicyDrift harms = new PolicyDrift(topology, uses, foundQueues, policies, commands);
        HeldDrift held = new HeldDrift(foundQueues, policies, commands);
        Set<String> queueNames = foundQueues.listed().keySet();
        ReplacementDrift replacements = new ReplacementDrift(topology, foundExchanges.keySet(), queueNames);
        List<LayoutDrift> layouts = LayoutDrift.of(topology, foundExchanges.keySet(), queueNames);
        BacklogDrift backlog = new BacklogDrift(
                reader,
                foundQueues,
                name -> topology.contractQueue(name).isPresent() || replacements.accountsFor(name));
        Stream<DriftFinding> rest = Stream.of(
                        exchanges.stream()
                                .flatMap(exchange ->
                                        declarations.of(exchange, foundExchanges.get(exchange.name())).stream()),
                        queues.stream()
                                .flatMap(queue ->
                                        declarations
                                                .of(queue, foundQueues.listed().get(queue.name()))
                                                .stream()),
                        BindingDrift.between(
                                topology,
                                replacements.expectedBindings(),
                                foundBindings.stream()
                                        .filter(binding -> !replacements.isMigrates(binding))
                                        .toList(),
                                commands)
                                .stream(),
                        replacements.findings(foundBindings),
                        backlog.find(topology, foundBindings).stream(),
                        uses.stream().flatMap(use -> held.awaitingTarget(use).stream()),
                        harms.ofExchanges(),
                        uses.stream().flatMap(use -> harms.of(use).stream()),
                        uses.stream().flatMap(use -> held.stranded(use).stream()))
                .flatMap(Function.identity())
                .filter(finding -> layouts.stream().noneMatch(layout -> layout.explains(finding)));
        return Stream.concat(layouts.stream().map(LayoutDrift::finding), rest).toList();
    }
}
