package io.github.amqpcontract.console.message;

import io.github.amqpcontract.Event;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Topology;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the page calls each route: its payload's name, and an id for its address. Immutable. */
public final class RouteNames {
    private final Topology topology;
    private final Map<Route<?>, String> ids = new HashMap<>();

    public RouteNames(Topology topology) {
        this.topology = topology;
        Set<String> taken = new HashSet<>();
        for (Route<?> route : topology.routes()) {
            String name = topology.fieldName(route).orElse(typeName(route));
            String id = name;
            for (int n = 2; !taken.add(id); n++) {
                id = name + "-" + n;
            }
            ids.put(route, id);
        }
    }

    public String id(Route<?> route) {
        return ids.getOrDefault(route, typeName(route));
    }

    /** The shortest name that no other route has: its payload's, its field's, or its id. */
    public String title(Route<?> route) {
        Stream<Function<Route<?>, String>> names =
                Stream.of(RouteNames::typeName, each -> id(each).substring(id(each).lastIndexOf('.') + 1));
        return names.filter(name -> topology.routes().stream()
                                .map(name)
                                .filter(name.apply(route)::equals)
                                .count()
                        == 1)
                .map(name -> name.apply(route))
                .findFirst()
                .orElse(id(route));
    }

    private static String typeName(Route<?> route) {
        return route.schema().type() == byte[].class
                ? "Bytes"
                : route.schema().type().getSimpleName();
    }

    public String kind(Route<?> route) {
        return rpcOf(route).isPresent() ? "RPC" : route instanceof Event<?> ? "event" : "command";
    }

    Optional<Rpc<?, ?, ?>> rpcOf(Route<?> route) {
        return topology.rpcs().stream()
                .filter(rpc -> rpc.requests().equals(route))
                .findFirst();
    }
}
