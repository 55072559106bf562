package io.github.amqpcontract.tools.drift;

import static io.github.amqpcontract.tools.drift.PolicyDrift.when;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.DelayNames;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What each policy key does to one exchange. The keys that are not here mean nothing to an exchange. */
record ExchangeHarms(Topology topology, Exchange exchange) implements PolicyDrift.Harms {
    /** An exchange whose type we do not know may. */
    static boolean looksAtKeys(Exchange exchange) {
        return !ExchangeTypes.isHeaders(exchange) && !exchange.type().equals(ExchangeTypes.FANOUT);
    }

    @Override
    public Optional<String> of(List<BrokerPolicy> applying, String key, JsonNode value) {
        return switch (key) {
            case Arguments.ALTERNATE_EXCHANGE ->
                when(
                        !exchange.arguments().containsKey(key) && mustRoute(exchange.name(), new HashSet<>()),
                        "A message that reaches none of the contract's queues can then be Ok to its publisher.");
            // The broker federates no internal exchange.
            case "federation-upstream", "federation-upstream-set", "federation-upstream-pattern" ->
                exchange.isInternal() ? Optional.empty() : federation();
            case "shards-per-node" ->
                when(
                        !ExchangeTypes.isPlugin(exchange),
                        "The broker binds queues of its own to it, which nothing consumes.");
            default -> Optional.empty();
        };
    }

    /** Whether a publisher relies on hearing that this exchange, or one that leads to it, found no queue. */
    private boolean mustRoute(String name, Set<String> seen) {
        return seen.add(name)
                && (topology.routes().stream()
                                .anyMatch(route ->
                                        route.exchange().name().equals(name) && !topology.allowsUnrouted(route))
                        || topology.contractBindings().stream()
                                .filter(binding -> binding.toExchange()
                                        .filter(to -> to.name().equals(name))
                                        .isPresent())
                                .map(Binding::exchange)
                                .anyMatch(from -> mustRoute(from.name(), seen)));
    }

    private Optional<String> federation() {
        if (DelayNames.isEntrance(exchange.name())) {
            return Optional.of("Delayed messages are federated by their own exchange when they are due. If anything is"
                    + " bound to this one, they come a second time.");
        }
        if (DelayNames.isOfEarlierLayout(exchange.name())) {
            return Optional.of("The delayed messages that an earlier release sent upstream then come more than once.");
        }
        return when(
                topology.contractQueues().stream()
                        .anyMatch(queue -> queue.equals(queue.deadLetterQueue())
                                && queue.deadLetterExchange().equals(Optional.of(exchange))),
                "The upstream's dead letters are then copied here, and can be replayed on both brokers.");
    }
}
