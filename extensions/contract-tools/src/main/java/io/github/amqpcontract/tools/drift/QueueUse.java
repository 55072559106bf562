package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.DelayNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A queue that we declare, with what it is for. That decides what a policy does to it.
 *
 * @param needsOwnKey whether the messages that it passes on are routed by the key that they came with
 * @param feeds the queues that it passes messages on to, in the end
 */
record QueueUse(Queue queue, Role role, boolean needsOwnKey, Set<String> feeds) {
    enum Role {
        /** A worker consumes it. */
        WORK,
        /** It keeps messages for a person or another program, as a dead-letter queue does. */
        STORE,
        /** A retry waits in it. */
        WAIT,
        /** A delayed message waits in it. */
        LEVEL,
        /** It passes on the delayed messages that are due. */
        DUE,
        /** It keeps the delayed messages that lost their way. */
        STRANDED,
        /** It discards the delayed messages that may reach no queue. */
        SINK,
        /** The sink of earlier releases, which takes a copy of every delayed message. */
        DISCARD
    }

    /** Also the delay queues that the contract no longer has, for as long as messages wait in them. */
    static List<QueueUse> all(Topology topology, FoundQueues found) {
        Map<String, QueueUse> uses = new LinkedHashMap<>();
        Stream.concat(
                        topology.queues().stream().filter(queue -> !queue.isExisting()),
                        topology.contractQueues().stream()
                                .filter(Queue::isPerInstance)
                                .map(queue -> BrokerQueues.declared(queue, false)))
                .forEach(queue -> uses.put(queue.name(), of(topology, queue, found)));
        for (Route<?> route : topology.routes()) {
            String prefix = DelayNames.prefix(route.exchange().name(), route.routingKey());
            List<String> leftOver = found.listed().keySet().stream()
                    .filter(name -> DelayNames.isPartOf(prefix, name) && !uses.containsKey(name))
                    .sorted()
                    .toList();
            if (leftOver.stream().anyMatch(name -> found.messages(name) > 0)) {
                for (String name : leftOver) {
                    Queue queue = withArgumentsOnBroker(Queue.quorum(name), found);
                    uses.put(name, new QueueUse(queue, delayRole(name.substring(prefix.length())), true, Set.of()));
                }
            }
        }
        return List.copyOf(uses.values());
    }

    private static QueueUse of(Topology topology, Queue declared, FoundQueues found) {
        String name = declared.name();
        Queue given = topology.contractQueue(name).orElse(null);
        if (given != null) {
            boolean consumed = topology.sources().stream().map(Source::queue).anyMatch(given::equals);
            return new QueueUse(
                    withLimitOnBroker(declared, found),
                    consumed ? Role.WORK : Role.STORE,
                    declared.deadLetterExchange()
                            .filter(ExchangeHarms::looksAtKeys)
                            .isPresent(),
                    names(topology.deadLetterQueues(given).stream()));
        }
        List<DelayLevels> delays = topology.routes().stream()
                .flatMap(route -> DelayLevels.of(route).stream())
                .filter(levels -> levels.queues(true).anyMatch(declared::equals))
                .toList();
        if (!delays.isEmpty()) {
            return new QueueUse(
                    declared,
                    delayRole(name.substring(delays.get(0).prefix().length())),
                    !delays.stream().allMatch(DelayLevels::hasFixedKey),
                    names(delays.stream().flatMap(levels -> behind(topology, levels, declared))));
        }
        Set<String> retried = names(topology.contractQueues().stream()
                .filter(queue -> queue.waitQueueNames().contains(name)));
        return new QueueUse(declared, retried.isEmpty() ? Role.STORE : Role.WAIT, false, retried);
    }

    private static Stream<Queue> behind(Topology topology, DelayLevels levels, Queue queue) {
        List<Queue> waiting = levels.waitingQueues();
        if (waiting.contains(queue)) {
            List<Queue> below = new ArrayList<>(waiting.subList(0, waiting.indexOf(queue)));
            below.add(levels.dueQueue());
            return below.stream();
        }
        return topology.sources().stream()
                .filter(source -> source.route().equals(levels.route()))
                .flatMap(source -> BrokerQueues.standingFor(source.queue()).stream());
    }

    private static Role delayRole(String ending) {
        return switch (ending) {
            case "stranded" -> Role.STRANDED;
            case "sink" -> Role.SINK;
            case "discard" -> Role.DISCARD;
            default -> ending.startsWith("due-") ? Role.DUE : Role.LEVEL;
        };
    }

    /** A queue is accepted with one of several delivery limits, and a policy competes with the one that it has. */
    private static Queue withLimitOnBroker(Queue declared, FoundQueues found) {
        JsonNode limit = found.arguments(declared.name()).get(Arguments.DELIVERY_LIMIT);
        return limit == null ? declared : declared.argument(Arguments.DELIVERY_LIMIT, limit.asLong());
    }

    private static Queue withArgumentsOnBroker(Queue bare, FoundQueues found) {
        Queue queue = bare;
        for (Map.Entry<String, JsonNode> argument : found.arguments(bare.name()).properties()) {
            JsonNode value = argument.getValue();
            queue = queue.argument(argument.getKey(), value.isNumber() ? (Object) value.asLong() : value.asText());
        }
        return queue;
    }

    private static Set<String> names(Stream<Queue> queues) {
        return queues.map(Queue::name).collect(Collectors.toSet());
    }

    String name() {
        return queue.name();
    }

    boolean is(Role... roles) {
        return List.of(roles).contains(role);
    }
}
