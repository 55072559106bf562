package io.github.amqpcontract.client;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.routing.RouteFinder;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.SpringAmqp;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the whole contract adds to a route's messages, which neither the route nor an outbox can know. Immutable. */
final class RouteConventions {
    /** Null unless the contract is compatible with Spring AMQP. */
    private final @Nullable RouteFinder typed;

    /** The events that go only to per-instance queues, and so may find none. Null if there are no such events. */
    private final @Nullable RouteFinder broadcasts;

    RouteConventions(Topology topology) {
        List<Route<?>> broadcast = topology.contractQueues().stream().noneMatch(Queue::isPerInstance)
                ? List.of()
                : topology.routes().stream().filter(topology::allowsUnrouted).toList();
        this.typed = topology.isCompatibleWithSpringAmqp() ? new RouteFinder(topology.routes()) : null;
        this.broadcasts = broadcast.isEmpty() ? null : new RouteFinder(broadcast);
    }

    /** {@code original} is null for a message that came encoded, as one from an outbox does. */
    Encoded apply(Encoded message, @Nullable Outgoing<?> original, Limits limits) {
        Encoded result = message;
        if (typed != null) {
            result = original == null
                    ? withTypeId(message, schemas(typed, message), limits)
                    : SpringAmqp.withTypeId(message, original.route().schema(), original.payload());
        }
        return broadcasts != null
                        && !DelayHeaders.isDelayed(message)
                        && !schemas(broadcasts, message).isEmpty()
                ? result.toBuilder().mandatory(false).build()
                : result;
    }

    private static List<Schema<?>> schemas(RouteFinder routes, Encoded message) {
        return routes.schemasFor(
                Optional.of(DelayHeaders.exchangeBehind(message, message.exchange())), message.routingKey());
    }

    /** A message of no known route stays as it is. */
    private static Encoded withTypeId(Encoded message, List<Schema<?>> schemas, Limits limits) {
        if (schemas.size() != 1) {
            return message;
        }
        Schema<?> schema = schemas.get(0);
        Object payload = SpringAmqp.hasSubtypes(schema)
                        && schema.decode(message, limits) instanceof Result.Ok<?, ValidationError> decoded
                ? decoded.value()
                : null;
        return SpringAmqp.withTypeId(message, schema, payload);
    }
}
