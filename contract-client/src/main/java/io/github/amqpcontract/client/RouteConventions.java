package io.github.amqpcontract.client;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.topology.Migrations;
import io.github.amqpcontract.routing.MessagePaths;
import io.github.amqpcontract.routing.RouteFinder;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.SpringAmqp;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the whole contract adds to a route's messages, which neither the route nor an outbox can know. Immutable. */
final class RouteConventions {
    /** Null unless the contract is compatible with Spring AMQP. */
    private final @Nullable RouteFinder typed;

    /** The events that go only to per-instance queues, and so may find none. Null if there are no such events. */
    private final @Nullable RouteFinder broadcasts;

    /** The class names that this contract's messages carry for Spring AMQP. */
    private final Set<String> typeIds;

    /** The delayable events whose subscribers are all in the contract. */
    private final List<DelayLevels> delayedForOwnQueues;

    private final MessagePaths paths;

    private final Migrations migrations;

    RouteConventions(Topology topology, Migrations migrations) {
        this.migrations = migrations;
        List<Route<?>> broadcast = topology.contractQueues().stream().noneMatch(Queue::isPerInstance)
                ? List.of()
                : topology.routes().stream().filter(topology::allowsUnrouted).toList();
        this.typed = topology.isCompatibleWithSpringAmqp() ? new RouteFinder(topology.routes()) : null;
        this.broadcasts = broadcast.isEmpty() ? null : new RouteFinder(broadcast);
        this.typeIds = topology.routes().stream()
                .flatMap(route -> SpringAmqp.typeIds(route.schema().type()))
                .collect(Collectors.toSet());
        this.delayedForOwnQueues = topology.routes().stream()
                .filter(route -> route instanceof Event<?> event && !event.hasExternalConsumers())
                .flatMap(route -> DelayLevels.of(route).stream())
                .toList();
        this.paths = new MessagePaths(topology);
    }

    /** {@code original} is null for a message that came encoded, as one from an outbox does. */
    Encoded apply(Encoded message, @Nullable Outgoing<?> original, Limits limits) {
        Encoded result = migrations.addressed(message);
        if (typed != null) {
            result = original == null
                    ? withTypeId(result, schemas(typed, message), limits)
                    : SpringAmqp.withTypeId(
                            withoutCopiedTypeId(result), original.route().schema(), original.payload());
        }
        if (broadcasts == null || schemas(broadcasts, message).isEmpty()) {
            return result;
        }
        return DelayHeaders.isDelayed(message)
                ? result.toBuilder().header(DelayHeaders.MAY_GO_UNROUTED, true).build()
                : result.toBuilder().mandatory(false).build();
    }

    /** Whether it is delayed and has no queue to go to. The broker would find that out only when it is due. */
    boolean wouldBeHeldForEver(Encoded message) {
        return !delayedForOwnQueues.isEmpty()
                && DelayHeaders.isDelayed(message)
                && !message.headers().containsKey(DelayHeaders.MAY_GO_UNROUTED)
                && delayedForOwnQueues.stream()
                        .anyMatch(levels -> levels.carries(message)
                                && !paths.mayReachAQueue(levels.route().exchange(), message));
    }

    /** A name that we gave one message, and that a handler copied, would make Spring read this one as the wrong class. */
    private Encoded withoutCopiedTypeId(Encoded message) {
        return message.headers().get(SpringAmqp.TYPE_ID) instanceof String name && typeIds.contains(name)
                ? message.toBuilder().removeHeader(SpringAmqp.TYPE_ID).build()
                : message;
    }

    private static List<Schema<?>> schemas(RouteFinder routes, Encoded message) {
        return routes.schemasFor(
                Optional.of(DelayHeaders.exchangeBehind(message, message.exchange())), message.routingKey());
    }

    /** A message of no known route stays as it is. */
    private Encoded withTypeId(Encoded message, List<Schema<?>> schemas, Limits limits) {
        if (schemas.size() != 1) {
            return message;
        }
        Schema<?> schema = schemas.get(0);
        Object payload = SpringAmqp.hasSubtypes(schema)
                        && schema.decode(message, limits) instanceof Result.Ok<?, ValidationError> decoded
                ? decoded.value()
                : null;
        return SpringAmqp.withTypeId(withoutCopiedTypeId(message), schema, payload);
    }
}
