package io.github.amqpcontract.client;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.routing.RouteFinder;
import io.github.amqpcontract.wire.SpringAmqp;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names each message's class for Spring AMQP's listeners, if the contract asks for that. Immutable. */
final class SpringTypeIds {
    private final @Nullable RouteFinder routes;

    SpringTypeIds(Topology topology) {
        this.routes = topology.isCompatibleWithSpringAmqp() ? new RouteFinder(topology.routes()) : null;
    }

    Encoded add(Encoded message, Outgoing<?> typed) {
        return routes == null
                ? message
                : SpringAmqp.withTypeId(message, typed.route().schema(), typed.payload());
    }

    /** For a message that is encoded already, as one from an outbox is. One of no known route stays as it is. */
    Encoded add(Encoded message, Limits limits) {
        List<Schema<?>> schemas =
                routes == null ? List.of() : routes.schemasFor(Optional.of(message.exchange()), message.routingKey());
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
