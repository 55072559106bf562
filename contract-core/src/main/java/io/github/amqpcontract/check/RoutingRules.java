package io.github.amqpcontract.check;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.routing.SealedCases;
import io.github.amqpcontract.routing.SourceMatcher;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The mistakes that show only when messages are followed from part to part. */
final class RoutingRules {
    private static final int KEYS_SHOWN = 10;

    private final ContractParts parts;
    private final Router router;
    private final SourceMatcher matcher;
    private final Map<Source<?>, Set<Route<?>>> received;
    private final Map<Command<?>, List<Rpc<?, ?, ?>>> rpcsByRequests;

    private RoutingRules(ContractParts parts, Router router, SourceMatcher matcher) {
        this.parts = parts;
        this.router = router;
        this.matcher = matcher;
        this.received = matcher.routesBySource(router);
        this.rpcsByRequests = parts.rpcs().stream().collect(Collectors.groupingBy(Rpc::requests));
    }

    static List<Problem> problems(ContractParts parts, Router router, SourceMatcher matcher) {
        RoutingRules rules = new RoutingRules(parts, router, matcher);
        return Stream.of(
                        parts.findings(parts.routes(), rules::reachesAQueue),
                        parts.findings(parts.sources(), rules::source),
                        new DeadLetterRules(parts, router).problems(),
                        parts.findings(parts.rpcs(), rules::isAloneOnItsQueue))
                .flatMap(Function.identity())
                .toList();
    }

    private Collection<String> reachesAQueue(Route<?> route) {
        if (route instanceof Event<?> event
                && !event.hasExternalConsumers()
                && !event.allowsUnrouted()
                && !ExchangeTypes.isMissing(event.exchange())
                && router.arrivals(event.exchange(), Router.shape(event)).isEmpty()) {
            return List.of(event + " reaches no queue. " + boundKeys(event.exchange(), router)
                    + " Subscribe a queue with consumedBy(), or say externalConsumers() if"
                    + " its subscribers are declared elsewhere.");
        }
        return List.of();
    }

    /** A sentence that shows what an unrouted key would have had to match. */
    static String boundKeys(Exchange exchange, Router router) {
        List<String> keys = router.boundKeys(exchange);
        if (keys.isEmpty()) {
            return "Nothing is bound to its exchange.";
        }
        return keys.stream()
                        .limit(KEYS_SHOWN)
                        .collect(Collectors.joining("\", \"", "Its exchange is bound on \"", "\""))
                + (keys.size() > KEYS_SHOWN ? " and " + (keys.size() - KEYS_SHOWN) + " more." : ".");
    }

    private Collection<String> source(Source<?> source) {
        List<String> problems = new ArrayList<>();
        Queue queue = source.queue();
        if (QueueTypes.isMissing(queue)
                || ExchangeTypes.isMissing(source.route().exchange())) {
            return problems;
        }
        if (queue.deadLetterExchange().isEmpty() && !queue.dropsPoison()) {
            problems.add(
                    queue + " has nowhere to put a failed message. Add deadLetterQueue(), or dropPoison() if losing"
                            + " it is intended.");
        }
        List<List<String>> passing = List.of(Router.shape(source.route()));
        for (Binding binding : source.bindings()) {
            passing = passing.stream()
                    .flatMap(shape -> Router.through(binding, shape).stream())
                    .toList();
        }
        if (passing.isEmpty()) {
            problems.add("its pattern \"" + source.bindings().get(0).key() + "\" never matches " + source.route()
                    + ". Correct the pattern.");
        }
        for (Source<?> earlier : matcher.earlierOverlapping(source)) {
            problems.add("overlaps " + parts.label(earlier) + " on " + queue
                    + ": one message could belong to both. Narrow a pattern, or give each its own queue.");
        }
        Set<Route<?>> routes = received.getOrDefault(source, Set.of());
        for (Route<?> route : routes) {
            if (!reads(source, route)) {
                problems.add("would also receive " + parts.label(route) + ", whose payload is " + typeName(route)
                        + " and not " + typeName(source.route()) + ". Narrow the pattern, or change one of the keys.");
            } else if (!readsVersionOf(source, route)) {
                problems.add("would also receive " + parts.label(route) + ", which writes version "
                        + route.schema().version() + " of " + typeName(route)
                        + ", and cannot read that version. Give both routes the same schema.");
            } else if (source.route().partitionKey().isPresent()
                    && route.partitionKey().isEmpty()
                    && !queue.partitions().isEmpty()) {
                problems.add("would also receive " + parts.label(route) + ", which has no key for the partitions of "
                        + queue + ". Add partitionedBy() to it.");
            }
        }
        SealedCases.of(source, routes).ifPresent(cases -> problems.addAll(confusable(cases)));
        return problems;
    }

    private static boolean reads(Source<?> source, Route<?> route) {
        Schema<?> reader = source.schema();
        Schema<?> writer = route.schema();
        return (reader.type() == writer.type() && reader.format().equals(writer.format()))
                || reader.equals(Schema.bytes())
                || SealedCases.isCase(route, source);
    }

    private static boolean readsVersionOf(Source<?> source, Route<?> route) {
        Schema<?> reader = source.schema();
        return reader.version() == route.schema().version()
                || reader.equals(Schema.bytes())
                || SealedCases.isCase(route, source);
    }

    private List<String> confusable(SealedCases cases) {
        List<String> problems = new ArrayList<>();
        Set<Route<?>> reported = new HashSet<>();
        for (Route<?> route : cases.routes()) {
            reported.add(route);
            cases.confusableWith(route).stream()
                    .filter(other -> !reported.contains(other))
                    .forEach(other -> problems.add("cannot tell " + parts.label(route) + " from " + parts.label(other)
                            + ", since one key could belong to both. Give each a key of its own."));
        }
        return problems;
    }

    private static String typeName(Route<?> route) {
        Class<?> type = route.schema().type();
        return (type == null ? "null" : type.getSimpleName())
                + route.schema()
                        .format()
                        .map(format -> " as " + format.contentType())
                        .orElse("");
    }

    private Collection<String> isAloneOnItsQueue(Rpc<?, ?, ?> rpc) {
        if (rpc.requests().queue().isStream()) {
            return List.of("an RPC cannot be served from a stream. Use Queue.quorum() or Queue.classic().");
        }
        return rpcsByRequests.getOrDefault(rpc.requests(), List.of()).stream()
                .takeWhile(other -> !other.equals(rpc))
                .map(other -> "overlaps " + parts.label(other) + " on "
                        + rpc.requests().queue() + ". Give each RPC its own queue.")
                .toList();
    }
}
