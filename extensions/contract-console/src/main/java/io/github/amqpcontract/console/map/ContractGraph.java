package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.console.message.RouteNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A contract as the map draws it. A queue's partitions, wait queues, and dead-letter exchange and queues are folded into
 * that queue, and an exchange's delay queues into one node. Immutable.
 */
public final class ContractGraph {
    /** Its parts are the exchanges and queues on the broker that it stands for. */
    public record GraphNode(
            String id,
            String kind,
            String name,
            String title,
            String detail,
            List<NodeFact> facts,
            List<String> parts,
            boolean countsConsumers,
            boolean hasDeadLetters) {}

    /** It is dashed if only dead letters, or unrouted or delayed messages, go this way. */
    public record GraphEdge(String from, String to, String label, boolean dashed) {}

    record NodeFact(String label, String text) {}

    private final Topology topology;
    private final Map<String, GraphNode> nodes = new LinkedHashMap<>();
    private final Map<List<String>, GraphEdge> edges = new LinkedHashMap<>();
    private final List<MappedQueue> queues = new ArrayList<>();
    private final List<Queue> deadLetterQueues;
    private final Set<String> consumed;

    public ContractGraph(Topology topology) {
        this.topology = topology;
        this.consumed =
                topology.sources().stream().map(source -> source.queue().name()).collect(Collectors.toSet());
        this.deadLetterQueues = topology.contractQueues().stream()
                .flatMap(queue -> topology.deadLetterQueues(queue).stream())
                .distinct()
                .toList();
        Set<String> folded = deadLetterQueues.stream()
                .map(Queue::name)
                .filter(name -> !consumed.contains(name))
                .collect(Collectors.toSet());
        topology.contractQueues().stream()
                .filter(queue -> !folded.contains(queue.name()))
                .forEach(this::addQueue);
        topology.contractExchanges().stream()
                .filter(exchange -> !isFolded(exchange, folded))
                .forEach(this::addExchange);
        RouteNames names = new RouteNames(topology);
        topology.routes().forEach(route -> addRoute(route, names));
        addLinks();
    }

    public List<GraphNode> nodes() {
        return List.copyOf(nodes.values());
    }

    public List<GraphEdge> edges() {
        return List.copyOf(edges.values());
    }

    /** Those whose letters can be read: a stream gives none up, and a queue with a handler is at work. */
    public List<String> deadLetterQueues() {
        return deadLetterQueues.stream()
                .filter(queue -> !queue.isStream() && !consumed.contains(queue.name()))
                .map(Queue::name)
                .distinct()
                .toList();
    }

    List<MappedQueue> queues() {
        return List.copyOf(queues);
    }

    List<String> watchedQueues() {
        return queues.stream()
                .flatMap(queue -> Stream.of(queue.own(), queue.waiting(), queue.dead(), queue.stranded()))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private void addQueue(Queue queue) {
        String name = queue.name();
        // Each worker has a per-instance queue under a name of its own, so there is nothing to ask the broker about.
        List<Queue> standing =
                queue.isPerInstance() ? List.of() : queue.partitions().isEmpty() ? List.of(queue) : queue.partitions();
        List<String> own = standing.stream().map(Queue::name).toList();
        List<String> waiting = standing.stream()
                .flatMap(each -> each.waitQueueNames().stream())
                .toList();
        List<String> dead =
                topology.deadLetterQueues(queue).stream().map(Queue::name).toList();
        boolean handled = consumed.contains(name) && !queue.isStream();
        queues.add(new MappedQueue(name, own, waiting, dead, List.of(), handled, !queue.isStream()));
        List<NodeFact> facts = List.of(
                new NodeFact("Declared", queue.isExisting() ? "By someone else" : ""),
                new NodeFact(
                        "Figures",
                        queue.isPerInstance() ? "None: the broker shows such a queue only to its worker" : ""),
                new NodeFact(
                        "Retries",
                        queue.retry().maxRetries() == 0
                                ? "None"
                                : "Up to " + queue.retry().maxRetries()),
                new NodeFact("Dead letters", queue.dropsPoison() ? "Dropped" : String.join(", ", dead)));
        List<String> parts = Stream.of(
                        own,
                        waiting,
                        dead,
                        queue.deadLetterExchange().map(Exchange::name).stream().toList())
                .flatMap(List::stream)
                .toList();
        add(new GraphNode(
                "queue:" + name, "queue", name, name, detail(queue), facts, parts, !queue.isStream(), !dead.isEmpty()));
    }

    private static String detail(Queue queue) {
        if (!queue.partitions().isEmpty()) {
            return queue.partitions().size() + " partitions";
        }
        return queue.isPerInstance()
                ? "one queue for each worker"
                : queue.isStream() ? "stream" : queue.type() + " queue";
    }

    /** The queues in which an exchange's delayed messages wait, as one. Gives its id. */
    private String addDelay(Route<?> route) {
        String name = (route.exchange().name().isEmpty()
                        ? route.routingKey()
                        : route.exchange().name()) + ", delayed";
        MappedQueue before = queues.stream()
                .filter(queue -> queue.name().equals(name))
                .findFirst()
                .orElse(null);
        List<String> names =
                topology.delayQueues(route).stream().map(Queue::name).toList();
        List<String> stranded = names.subList(names.size() - 1, names.size());
        List<String> waiting = Stream.concat(before == null ? Stream.empty() : before.own().stream(), names.stream())
                .filter(queue -> !stranded.contains(queue))
                .distinct()
                .toList();
        queues.remove(before);
        queues.add(new MappedQueue(name, waiting, List.of(), List.of(), stranded, false, false));
        List<String> parts = Stream.concat(waiting.stream(), stranded.stream()).toList();
        add(new GraphNode("delay:" + name, "queue", name, name, "not due yet", List.of(), parts, false, false));
        return "delay:" + name;
    }

    /** Whether nothing but dead letters passes through it, on their way to folded queues. */
    private boolean isFolded(Exchange exchange, Set<String> foldedQueues) {
        List<Binding> out = topology.contractBindings().stream()
                .filter(binding -> isSame(binding.exchange(), exchange))
                .toList();
        return !out.isEmpty()
                && out.stream()
                        .allMatch(binding -> binding.toQueue()
                                .map(Queue::name)
                                .filter(foldedQueues::contains)
                                .isPresent())
                && topology.routes().stream().noneMatch(route -> isSame(route.exchange(), exchange));
    }

    private void addExchange(Exchange exchange) {
        String name = exchange.name();
        if (!name.isEmpty()) {
            add(new GraphNode(
                    id(exchange),
                    "exchange",
                    name,
                    name,
                    exchange.type() + " exchange",
                    List.of(),
                    List.of(name),
                    false,
                    false));
        }
    }

    private void addRoute(Route<?> route, RouteNames names) {
        String name = names.id(route);
        List<NodeFact> facts = List.of(
                new NodeFact("Field", name),
                new NodeFact("Key", route.routingKey()),
                new NodeFact("Partitioned by", route.partitionKey().orElse("")));
        add(new GraphNode(
                "route:" + name,
                "route",
                name,
                RouteNames.title(route),
                names.kind(route),
                facts,
                List.of(),
                false,
                false));
        String target = route.exchange().name().isEmpty() ? "queue:" + route.routingKey() : id(route.exchange());
        link("route:" + name, target, "", false);
        if (!topology.delayQueues(route).isEmpty()) {
            String delay = addDelay(route);
            link("route:" + name, delay, "", true);
            link(delay, target, "when due", true);
        }
    }

    private void addLinks() {
        for (Binding binding : topology.contractBindings()) {
            binding.toQueue()
                    .ifPresent(queue -> link(id(binding.exchange()), "queue:" + queue.name(), binding.key(), false));
            binding.toExchange().ifPresent(to -> link(id(binding.exchange()), id(to), binding.key(), false));
        }
        for (Exchange exchange : topology.contractExchanges()) {
            exchange.alternate().ifPresent(to -> link(id(exchange), id(to), "unrouted", true));
        }
        for (Queue queue : topology.contractQueues()) {
            queue.deadLetterExchange().ifPresent(to -> link("queue:" + queue.name(), id(to), "dead letters", true));
        }
    }

    private void add(GraphNode node) {
        nodes.put(node.id, node);
    }

    /** Several links between two nodes make one edge. */
    private void link(String from, String to, String label, boolean dashed) {
        if (nodes.containsKey(from) && nodes.containsKey(to) && !from.equals(to)) {
            edges.merge(
                    List.of(from, to),
                    new GraphEdge(from, to, label, dashed),
                    (first, next) -> List.of(first.label.split(", ", -1)).contains(label)
                            ? first
                            : new GraphEdge(from, to, first.label + ", " + label, first.dashed));
        }
    }

    private static boolean isSame(Exchange one, Exchange other) {
        return one.name().equals(other.name());
    }

    private static String id(Exchange exchange) {
        return "exchange:" + exchange.name();
    }
}
