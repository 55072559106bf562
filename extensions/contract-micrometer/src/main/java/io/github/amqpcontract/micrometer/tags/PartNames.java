package io.github.amqpcontract.micrometer.tags;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Sending;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the routes and sources of one contract, and calls all else {@code other}, so that tags are bounded. Immutable. */
public final class PartNames {
    private static final String OTHER = "other";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^{}]+}");

    private record NamedKey(String declared, Pattern filled, String name) {}

    private final Map<Route<?>, String> routes = new HashMap<>();
    private final Map<Source<?>, String> sources = new HashMap<>();
    private final Map<String, List<NamedKey>> keysByExchange = new HashMap<>();

    /** A contract with mistakes has no names. The client or worker that is built from it reports them. */
    public PartNames(@Nullable Contract contract) {
        if (contract != null && contract.check() instanceof Result.Ok<Topology, ContractError> checked) {
            Topology topology = checked.value();
            for (Route<?> route : topology.routes()) {
                String name = topology.fieldName(route).orElseGet(() -> declaration(route));
                routes.put(route, name);
                keysByExchange
                        .computeIfAbsent(route.exchange().name(), exchange -> new ArrayList<>())
                        .add(new NamedKey(route.routingKey(), filled(route.routingKey()), name));
            }
            for (Source<?> source : topology.sources()) {
                sources.put(source, topology.fieldName(source).orElseGet(() -> declaration(source.route())));
            }
        }
    }

    public String of(Sending message) {
        return message.route()
                .map(route -> routes.getOrDefault(route, OTHER))
                .orElseGet(() -> ofEncoded(message.exchange(), message.routingKey()));
    }

    public String ofSource(Source<?> source) {
        return sources.getOrDefault(source, OTHER);
    }

    public List<Queue> consumedQueues() {
        return sources.keySet().stream().map(Source::queue).distinct().toList();
    }

    /** An outbox's message has no route. It is named after the only one that it fits, and an exact key fits best. */
    private String ofEncoded(String exchange, String key) {
        List<NamedKey> candidates = keysByExchange.getOrDefault(exchange, List.of());
        List<NamedKey> fitting =
                candidates.stream().filter(route -> route.declared.equals(key)).toList();
        if (fitting.isEmpty()) {
            fitting = candidates.stream()
                    .filter(route -> route.filled.matcher(key).matches())
                    .toList();
        }
        return fitting.size() == 1 ? fitting.get(0).name : OTHER;
    }

    private static String declaration(Route<?> route) {
        return route.exchange().name() + ":" + route.routingKey();
    }

    private static Pattern filled(String declaredKey) {
        return Pattern.compile(Stream.of(declaredKey.split("\\.", -1))
                .map(word -> PLACEHOLDER.matcher(word).matches() ? "[^.]+" : Pattern.quote(word))
                .collect(Collectors.joining("\\.")));
    }
}
