package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.console.map.GraphNode.NodeFact;
import io.github.amqpcontract.console.message.RouteDeliveries;
import io.github.amqpcontract.console.message.RouteNames;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.wire.Replacement;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A contract as the map draws it: its routes, exchanges and {@link QueueCards}, and how messages flow. Immutable. */
public final class ContractGraph {
    /** It is dashed if only dead letters, or unrouted or delayed messages, go this way. */
    public record GraphEdge(String from, String to, String label, boolean dashed) {}

    /** An edge, by its ends. */
    public record Link(String from, String to) {}

    private final Topology topology;
    private final RouteDeliveries deliveries;
    private final QueueCards cards;
    private final Map<String, GraphNode> nodes = new LinkedHashMap<>();
    private final Map<Link, GraphEdge> edges = new LinkedHashMap<>();
    private final Set<List<Link>> flows = new LinkedHashSet<>();

    public ContractGraph(Topology topology) {
        this.topology = topology;
        this.deliveries = new RouteDeliveries(topology);
        this.cards = new QueueCards(
                topology,
                topology.routes().stream()
                        .flatMap(route -> deliveries.receivers(route).stream())
                        .map(RouteDeliveries.ReceivingQueue::queue)
                        .collect(Collectors.toSet()));
        cards.nodes().forEach(this::add);
        topology.contractExchanges().stream()
                .filter(exchange -> !exchange.name().isEmpty() && !isFolded(exchange))
                .forEach(exchange -> add(GraphNode.of(exchange)));
        topology.contractBindings().forEach(this::addBinding);
        RouteNames names = new RouteNames(topology);
        topology.routes().forEach(route -> addRoute(route, names));
        topology.contractQueues().forEach(this::addDeadLetters);
        for (Exchange exchange : topology.contractExchanges()) {
            exchange.alternate().ifPresent(to -> draw(GraphNode.id(exchange), GraphNode.id(to), "unrouted", true));
        }
    }

    public List<GraphNode> nodes() {
        return List.copyOf(nodes.values());
    }

    public List<GraphEdge> edges() {
        return List.copyOf(edges.values());
    }

    /** Each is the edges that one message takes, from a route or from the queue on which it failed. */
    public List<List<Link>> flows() {
        return List.copyOf(flows);
    }

    /** The queues whose letters the console can read. */
    public List<String> deadLetterQueues() {
        return cards.deadLetterQueues();
    }

    List<Replacement> replacements() {
        return Replacement.in(topology);
    }

    List<MappedQueue> queues() {
        return cards.queues();
    }

    /** Whether nothing but dead letters passes through it, on their way to folded queues. */
    private boolean isFolded(Exchange exchange) {
        List<Binding> out = topology.contractBindings().stream()
                .filter(binding -> binding.exchange().name().equals(exchange.name()))
                .toList();
        return !out.isEmpty()
                && out.stream()
                        .allMatch(binding ->
                                binding.toQueue().filter(cards::isFolded).isPresent())
                && exchange.alternate().isEmpty()
                && topology.routes().stream()
                        .noneMatch(route -> route.exchange().name().equals(exchange.name()));
    }

    private void addBinding(Binding binding) {
        String from = GraphNode.id(binding.exchange());
        binding.toQueue().ifPresent(to -> draw(from, GraphNode.queueId(to.name()), binding.key(), false));
        binding.toExchange().ifPresent(to -> draw(from, GraphNode.id(to), binding.key(), false));
    }

    private void addRoute(Route<?> route, RouteNames names) {
        String id = GraphNode.routeId(names.id(route));
        add(GraphNode.route(
                names.id(route),
                names.title(route),
                names.kind(route) + (deliveries.receivers(route).isEmpty() ? ", to no queue here" : ""),
                route.routingKey(),
                List.of(
                        new NodeFact("Field", names.id(route)),
                        new NodeFact("Key", route.routingKey()),
                        new NodeFact("Partitioned by", route.partitionKey().orElse("")))));
        String target = route.exchange().name().isEmpty()
                ? GraphNode.queueId(route.routingKey())
                : GraphNode.id(route.exchange());
        draw(id, target, "", false);
        addFlows(List.of(new Link(id, target)), deliveries.ways(route));
        cards.delayName(route).map(GraphNode::delayId).ifPresent(delay -> {
            draw(id, delay, "", true);
            draw(delay, target, "when due", true);
            addFlows(List.of(new Link(id, delay), new Link(delay, target)), deliveries.ways(route));
        });
    }

    private void addDeadLetters(Queue queue) {
        String id = GraphNode.queueId(queue.name());
        queue.deadLetterExchange().ifPresent(exchange -> {
            String target = exchange.name().isEmpty()
                    ? GraphNode.queueId(queue.deadLetterKey().orElse(""))
                    : GraphNode.id(exchange);
            draw(id, target, "dead letters", true);
            addFlows(List.of(new Link(id, target)), deliveries.waysOfDeadLetters(queue));
        });
    }

    private void addFlows(List<Link> start, List<Set<Router.Hop>> ways) {
        for (Set<Router.Hop> way : ways) {
            List<Link> flow = Stream.concat(start.stream(), way.stream().map(ContractGraph::link))
                    .filter(link -> nodes.containsKey(link.from) && nodes.containsKey(link.to))
                    .toList();
            // An alternate exchange that a raw argument names has no edge yet.
            flow.forEach(link -> edges.putIfAbsent(link, new GraphEdge(link.from, link.to, "unrouted", true)));
            if (!flow.isEmpty()) {
                flows.add(flow);
            }
        }
    }

    private static Link link(Router.Hop hop) {
        return new Link(
                GraphNode.id(hop.from()),
                hop.to() instanceof Queue queue ? GraphNode.queueId(queue.name()) : GraphNode.id((Exchange) hop.to()));
    }

    private void add(GraphNode node) {
        nodes.put(node.id(), node);
    }

    /** Several links between two nodes make one edge. */
    private void draw(String from, String to, String label, boolean dashed) {
        if (nodes.containsKey(from) && nodes.containsKey(to)) {
            edges.merge(
                    new Link(from, to),
                    new GraphEdge(from, to, label, dashed),
                    (first, next) -> List.of(first.label.split(", ", -1)).contains(label)
                            ? first
                            : new GraphEdge(from, to, first.label + ", " + label, first.dashed));
        }
    }
}
