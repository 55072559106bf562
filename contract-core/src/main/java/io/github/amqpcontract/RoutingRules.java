package io.github.amqpcontract;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.routing.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The mistakes that show only when messages are followed from part to part. */
final class RoutingRules {
    private final Inventory inventory;
    private final Routing routing;
    private final List<Source<?>> sources;

    private RoutingRules(Inventory inventory, Routing routing) {
        this.inventory = inventory;
        this.routing = routing;
        this.sources = inventory.sources();
    }

    static Iterable<Problem> problems(Inventory inventory, Routing routing) {
        RoutingRules rules = new RoutingRules(inventory, routing);
        return DeclarationRules.each(inventory, inventory.routes(), rules::reachesAQueue)
                .appendAll(DeclarationRules.each(inventory, rules.sources, rules::source))
                .appendAll(DeclarationRules.each(inventory, inventory.queues(), rules::deadLettersAreRouted))
                .appendAll(DeclarationRules.each(inventory, inventory.rpcs(), rules::isAloneOnItsQueue));
    }

    private Collection<String> reachesAQueue(Route<?> route) {
        if (route instanceof Event<?> event
                && !event.hasExternalConsumers()
                && !event.allowsUnrouted()
                && !event.exchange().isMissing()
                && routing.arrivals(event).isEmpty()) {
            return List.of(event + " reaches no queue. Subscribe one with consumedBy(), or say externalConsumers() if"
                    + " its subscribers are declared elsewhere.");
        }
        return List.of();
    }

    private Collection<String> source(Source<?> source) {
        List<String> problems = new ArrayList<>();
        Queue queue = source.queue();
        if (queue.isMissing() || source.route().exchange().isMissing()) {
            return problems;
        }
        if (queue.deadLetterExchange().isEmpty() && !queue.dropsPoison()) {
            problems.add(
                    queue + " has nowhere to put a failed message. Add deadLetterQueue(), or dropPoison() if losing"
                            + " it is intended.");
        }
        List<List<String>> passing = List.of(Routing.shape(source.route()));
        for (Binding binding : source.bindings()) {
            passing = passing.stream()
                    .flatMap(shape -> Routing.through(binding, shape).stream())
                    .toList();
        }
        if (passing.isEmpty()) {
            problems.add("its pattern \"" + source.bindings().get(0).key() + "\" never matches " + source.route()
                    + ". Correct the pattern.");
        }
        List<Source<?>> sharing = sources.stream()
                .filter(other -> other.queue().name().equals(queue.name()))
                .toList();
        for (Source<?> earlier : sharing.subList(0, sharing.indexOf(source))) {
            if (Claim.of(source).stream()
                    .anyMatch(own -> Claim.of(earlier).stream().anyMatch(own::overlaps))) {
                problems.add("overlaps " + inventory.label(earlier) + " on " + queue
                        + ": one message could belong to both. Narrow a pattern, or give each its own queue.");
            }
        }
        for (Route<?> route : inventory.routes()) {
            if (route.schema().type() != source.schema().type() && receives(source, route, sharing.size() == 1)) {
                problems.add("would also receive " + inventory.label(route) + ", whose payload is " + typeName(route)
                        + " and not " + typeName(source.route()) + ". Narrow the pattern, or change one of the keys.");
            }
        }
        return problems;
    }

    private boolean receives(Source<?> source, Route<?> route, boolean getsEverything) {
        return routing.arrivals(route).stream()
                .filter(arrival -> arrival.queue().equals(source.queue()) && !arrival.filtered())
                .anyMatch(arrival -> getsEverything
                        || Claim.of(source).stream()
                                .anyMatch(claim -> claim.exchange().equals(route.exchange())
                                        && !Topics.narrow(arrival.shape(), claim.pattern())
                                                .isEmpty()));
    }

    private static String typeName(Route<?> route) {
        Class<?> type = route.schema().type();
        return type == null ? "null" : type.getSimpleName();
    }

    private Collection<String> deadLettersAreRouted(Queue queue) {
        Exchange exchange = queue.deadLetterExchange().orElse(null);
        if (exchange == null || exchange.isMissing()) {
            return List.of();
        }
        List<Queue> targets = routing.deadLetterQueues(queue);
        if (targets.contains(queue)) {
            return List.of(exchange + " routes the dead letters of " + queue
                    + " back to it, for ever. Use another exchange or key.");
        }
        List<String> unrouted = routing.deadLetterShapes(queue).stream()
                .filter(shape -> !routing.covers(exchange, shape))
                .map(shape -> "\"" + Topics.show(shape) + "\"")
                .toList();
        if (unrouted.isEmpty() && !targets.isEmpty()) {
            return List.of();
        }
        return List.of("dead-letter " + exchange + " would not route the dead letters of " + queue
                + (unrouted.isEmpty() ? "" : " with key " + String.join(" or ", unrouted))
                + ". Add a Binding from it to a queue, or use deadLetterQueue().");
    }

    private Collection<String> isAloneOnItsQueue(Rpc<?, ?, ?> rpc) {
        if (rpc.requests().queue().isStream()) {
            return List.of("an RPC cannot be served from a stream. Use Queue.quorum() or Queue.classic().");
        }
        return inventory.rpcs().stream()
                .takeWhile(other -> !other.equals(rpc))
                .filter(other -> other.requests().equals(rpc.requests()))
                .map(other -> "overlaps " + inventory.label(other) + " on "
                        + rpc.requests().queue() + ". Give each RPC its own queue.")
                .toList();
    }
}
