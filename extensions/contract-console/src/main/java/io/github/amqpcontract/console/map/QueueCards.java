package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.console.map.GraphNode.NodeFact;
import io.github.amqpcontract.console.map.MappedQueue.Role;
import io.github.amqpcontract.wire.Replacement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which of the broker's queues share a card. A queue's card has its partitions, its wait queues, and a dead-letter
 * queue that serves it alone. An exchange's delay queues make one card. Immutable.
 */
final class QueueCards {
    private final Topology topology;
    private final Set<String> consumed;
    private final Set<String> receiving;

    /** For each dead-letter queue, how many queues fail into it. */
    private final Map<String, Long> feeders;

    private final Map<String, Queue> declared;
    private final List<GraphNode> nodes = new ArrayList<>();
    private final List<MappedQueue> queues = new ArrayList<>();

    /** @param receiving the queues that get some route's messages */
    QueueCards(Topology topology, Set<String> receiving) {
        this.topology = topology;
        this.receiving = receiving;
        this.consumed =
                topology.sources().stream().map(source -> source.queue().name()).collect(Collectors.toSet());
        this.feeders = topology.contractQueues().stream()
                .flatMap(queue -> topology.deadLetterQueues(queue).stream())
                .collect(Collectors.groupingBy(Queue::name, LinkedHashMap::new, Collectors.counting()));
        this.declared = topology.queues().stream()
                .collect(Collectors.toMap(Queue::name, Function.identity(), (first, second) -> first));
        topology.contractQueues().stream().filter(queue -> !isFolded(queue)).forEach(this::addQueue);
        topology.routes().stream()
                .filter(route -> delayName(route).isPresent())
                .collect(Collectors.groupingBy(
                        route -> delayName(route).orElseThrow(), LinkedHashMap::new, Collectors.toList()))
                .forEach(this::addDelay);
    }

    List<GraphNode> nodes() {
        return List.copyOf(nodes);
    }

    List<MappedQueue> queues() {
        return List.copyOf(queues);
    }

    /** Those whose letters can be read: a stream gives none up, and a queue with a handler is at work. */
    List<String> deadLetterQueues() {
        Stream<String> ofReplaced = Replacement.in(topology).stream()
                .flatMap(each -> each.oldDeadLetterQueue().stream())
                .map(Queue::name);
        return Stream.concat(feeders.keySet().stream().filter(this::keepsLetters), ofReplaced)
                .distinct()
                .toList();
    }

    /** A dead-letter queue that several queues share has a card of its own, since its figures are no one queue's. */
    boolean isFolded(Queue queue) {
        String name = queue.name();
        return feeders.getOrDefault(name, 0L) == 1 && !consumed.contains(name) && !receiving.contains(name);
    }

    /** The card in which a route's delayed messages wait, if it has any. */
    Optional<String> delayName(Route<?> route) {
        String target = route.exchange().name().isEmpty()
                ? route.routingKey()
                : route.exchange().name();
        return topology.delayQueues(route).isEmpty() ? Optional.empty() : Optional.of(target + ", delayed");
    }

    private boolean keepsLetters(String name) {
        return feeders.containsKey(name)
                && !consumed.contains(name)
                && topology.contractQueue(name).filter(Queue::isStream).isEmpty();
    }

    private void addQueue(Queue queue) {
        String name = queue.name();
        // Each worker has a per-instance queue under a name of its own, so there is nothing to ask the broker about.
        List<Queue> own =
                queue.isPerInstance() ? List.of() : queue.partitions().isEmpty() ? List.of(queue) : queue.partitions();
        List<Queue> waiting = own.stream()
                .flatMap(each -> each.waitQueueNames().stream())
                .map(each -> declared.getOrDefault(each, Queue.quorum(each)))
                .toList();
        List<Queue> dead = topology.deadLetterQueues(queue);
        MappedQueue mapped = new MappedQueue(
                name,
                role(queue),
                own,
                waiting,
                dead.stream().filter(this::isFolded).toList(),
                List.of());
        queues.add(mapped);
        nodes.add(new GraphNode(
                GraphNode.queueId(name),
                "queue",
                name,
                name,
                detail(queue),
                facts(queue, dead),
                parts(queue, mapped),
                topology.contractBindings().stream()
                        .filter(binding ->
                                binding.toQueue().filter(queue::equals).isPresent())
                        .map(Binding::key)
                        .toList(),
                queue.replaced().map(Queue::name).orElse(null),
                !keepsLetters(name),
                !queue.isStream() && !keepsLetters(name),
                keepsLetters(name) || dead.stream().map(Queue::name).anyMatch(this::keepsLetters)));
    }

    private List<String> parts(Queue queue, MappedQueue mapped) {
        Stream<Queue> replaced =
                queue.replaced().stream().flatMap(old -> new Replacement(topology, queue, old).oldQueues().stream());
        return Stream.concat(
                        Stream.concat(mapped.all(), replaced).map(Queue::name),
                        queue.deadLetterExchange().map(Exchange::name).stream())
                .toList();
    }

    private Role role(Queue queue) {
        if (queue.isStream()) {
            return Role.KEEPS;
        }
        if (consumed.contains(queue.name())) {
            return Role.HANDLED;
        }
        return keepsLetters(queue.name()) ? Role.DEAD_LETTERS : Role.DRAINED;
    }

    private String detail(Queue queue) {
        if (keepsLetters(queue.name())) {
            return "dead letters";
        }
        if (!queue.partitions().isEmpty()) {
            return queue.partitions().size() + " partitions";
        }
        return queue.isPerInstance()
                ? "one queue for each worker"
                : queue.isStream() ? "stream" : queue.type() + " queue";
    }

    private static List<NodeFact> facts(Queue queue, List<Queue> dead) {
        int retries = queue.retry().maxRetries();
        return List.of(
                new NodeFact("Declared", queue.isExisting() ? "By someone else" : ""),
                new NodeFact(
                        "Figures",
                        queue.isPerInstance() ? "None: the broker shows such a queue only to its worker" : ""),
                new NodeFact("Retries", retries == 0 ? "None" : "Up to " + retries),
                new NodeFact(
                        "Dead letters",
                        queue.dropsPoison()
                                ? "Dropped"
                                : dead.stream().map(Queue::name).collect(Collectors.joining(", "))));
    }

    private void addDelay(String name, List<Route<?>> routes) {
        List<Queue> first = topology.delayQueues(routes.get(0));
        Queue stranded = first.get(first.size() - 1);
        List<Queue> waiting = routes.stream()
                .flatMap(route -> topology.delayQueues(route).stream())
                .filter(queue -> !queue.name().equals(stranded.name()))
                .map(queue -> declared.getOrDefault(queue.name(), queue))
                .distinct()
                .toList();
        MappedQueue mapped = new MappedQueue(name, Role.KEEPS, waiting, List.of(), List.of(), List.of(stranded));
        queues.add(mapped);
        nodes.add(GraphNode.delay(mapped));
    }
}
