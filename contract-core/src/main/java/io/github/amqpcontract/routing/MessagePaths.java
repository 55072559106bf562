package io.github.amqpcontract.routing;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Follows one message, with its key and headers, through a contract's bindings. Immutable. */
public final class MessagePaths {
    private static final String MATCH = "x-match";

    private final Map<String, Exchange> exchanges = new HashMap<>();
    private final Map<String, PatternIndex<Binding>> bindings = new HashMap<>();

    public MessagePaths(Topology topology) {
        topology.contractExchanges().forEach(exchange -> exchanges.put(exchange.name(), exchange));
        for (Binding binding : topology.contractBindings()) {
            bindings.computeIfAbsent(binding.exchange().name(), unused -> new PatternIndex<>())
                    .add(Router.pattern(binding), binding);
        }
    }

    /** False only if the contract shows that it reaches none. A plugin, or an alternate declared elsewhere, may route it. */
    public boolean mayReachAQueue(Exchange exchange, Encoded message) {
        return mayReachAQueue(exchange, Topics.words(message.routingKey()), message, new HashSet<>());
    }

    private boolean mayReachAQueue(Exchange exchange, List<String> key, Encoded message, Set<String> seen) {
        if (!seen.add(exchange.name())) {
            return false;
        }
        PatternIndex<Binding> bound = bindings.get(exchange.name());
        List<Binding> matching = (bound == null ? Stream.<Binding>empty() : bound.overlapping(key).stream())
                .filter(binding -> Topics.matches(Router.pattern(binding), key))
                .filter(binding -> !ExchangeTypes.isHeaders(exchange) || hasHeaders(binding.arguments(), message))
                .toList();
        if (matching.isEmpty() && exchange.arguments().get(Arguments.ALTERNATE_EXCHANGE) instanceof String name) {
            Exchange alternate = exchanges.get(name);
            return alternate == null || mayReachAQueue(alternate, key, message, seen);
        }
        return matching.stream()
                .anyMatch(binding -> binding.toExchange()
                        .map(next -> mayReachAQueue(next, key, message, seen))
                        .orElse(true));
    }

    /** Whether a binding with these arguments lets the message through a headers exchange. */
    public static boolean hasHeaders(Map<String, Object> filter, Encoded message) {
        String mode = String.valueOf(filter.getOrDefault(MATCH, "all"));
        Stream<Boolean> matches = filter.entrySet().stream()
                .filter(header -> !header.getKey().equals(MATCH)
                        && (mode.endsWith("-with-x") || !header.getKey().startsWith("x-")))
                .map(header ->
                        Arguments.isSame(header.getValue(), message.headers().get(header.getKey())));
        return mode.startsWith("any")
                ? matches.anyMatch(Boolean::booleanValue)
                : matches.allMatch(Boolean::booleanValue);
    }
}
