package io.github.amqpcontract.routing;

import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.codec.SchemaInternals;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the key by which a worker keeps a partition's messages in order. */
public final class PartitionKeys {
    private PartitionKeys() {}

    /** The payload's key as its publisher hashed it. A case of a sealed subscription has its own event's. */
    public static Function<Object, @Nullable Object> of(Topology topology, Source<?> source) {
        List<Route<?>> routes = Stream.concat(topology.casesOf(source).stream(), Stream.<Route<?>>of(source.route()))
                .toList();
        return payload -> {
            for (Route<?> route : routes) {
                if (route.schema().type().isInstance(payload)) {
                    return keyOf(route, payload);
                }
            }
            return null;
        };
    }

    /** The partition key of a payload of this route, or null if it has none. */
    public static <T> @Nullable String keyOf(Route<T> route, Object payload) {
        Schema<T> schema = route.schema();
        return route.partitionKey()
                .flatMap(component ->
                        SchemaInternals.keyValue(schema, schema.type().cast(payload), component))
                .orElse(null);
    }
}
