package io.github.amqpcontract.check;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The declarations that are allowed but can lose messages. */
final class LossWarnings {
    private LossWarnings() {}

    static Stream<Problem> of(ContractParts parts, Router router, boolean typeScript) {
        return Stream.concat(
                parts.findings(parts.queues(), queue -> queue(queue, typeScript)),
                parts.findings(parts.routes(), route -> route(route, router)));
    }

    private static Collection<String> route(Route<?> route, Router router) {
        if (route.allowsUnrouted()) {
            return List.of("allowUnrouted(): the broker discards this event while no queue is bound for it.");
        }
        if (route instanceof Event<?> event
                && !event.hasExternalConsumers()
                && !router.covers(event.exchange(), Router.shape(event))) {
            return List.of("only some keys of " + event + " reach a queue. Publishing another fails as UNROUTABLE. "
                    + RoutingRules.boundKeys(event.exchange(), router));
        }
        return List.of();
    }

    private static Collection<String> queue(Queue queue, boolean typeScript) {
        if (queue.isPerInstance()) {
            return List.of();
        }
        Map<String, Object> arguments = BrokerQueues.declared(queue, typeScript).arguments();
        List<String> warnings = new ArrayList<>();
        if (queue.dropsPoison()) {
            warnings.add("says dropPoison(), so a message that fails is discarded.");
        }
        if (!queue.isDurable()) {
            warnings.add("is not durable, so a broker restart discards its messages.");
        }
        if (queue.isAutoDelete()) {
            warnings.add("is auto-delete, so its messages are discarded when its last consumer goes.");
        }
        if (arguments.containsKey(Arguments.EXPIRES)) {
            warnings.add("has x-expires, so once it is unused it is deleted and its messages are discarded.");
        }
        boolean limited =
                arguments.containsKey(Arguments.MAX_LENGTH) || arguments.containsKey(Arguments.MAX_LENGTH_BYTES);
        boolean dropsHead = limited
                && arguments
                        .getOrDefault(Arguments.OVERFLOW, Arguments.DROP_HEAD)
                        .equals(Arguments.DROP_HEAD);
        boolean evicts = dropsHead || arguments.containsKey(Arguments.MESSAGE_TTL);
        if (queue.isStream()) {
            if (limited || arguments.containsKey(Arguments.MAX_AGE)) {
                warnings.add("discards messages past its retention, read or not.");
            }
        } else if (queue.isExisting()) {
            brokersOwnDrops(queue).ifPresent(warnings::add);
        } else if (!arguments.containsKey(Arguments.DEAD_LETTER_EXCHANGE)) {
            if (evicts) {
                warnings.add("has a TTL or a drop-head length limit and no dead letters, so it discards what they push"
                        + " out. Add deadLetterQueue().");
            }
        } else if ((evicts || QueueTypes.isQuorum(queue))
                && !Arguments.AT_LEAST_ONCE.equals(arguments.get(Arguments.DEAD_LETTER_STRATEGY))) {
            warnings.add("is dead-lettered at most once by the broker (for a TTL, drop-head or the delivery limit), so"
                    + " such a message is lost if its dead-letter queue is missing or full.");
        }
        if ((typeScript || !queue.isDurable()) && !queue.waitQueueNames().isEmpty()) {
            warnings.add(
                    "has wait queues that hand a retry back at most once, so it is lost if this queue is missing or"
                            + " full.");
        }
        return warnings.stream().map(warning -> queue + " " + warning).toList();
    }

    /** A raw argument says that the queue's owner has given it a dead-letter exchange. */
    private static Optional<String> brokersOwnDrops(Queue queue) {
        return queue.deadLetterExchange()
                .filter(exchange -> !queue.arguments().containsKey(Arguments.DEAD_LETTER_EXCHANGE))
                .map(exchange -> "is existing(), so only our workers dead-letter to " + exchange
                        + ". Unless the queue has a dead-letter exchange on the broker, the broker drops a message that"
                        + " expires, is pushed out by a length limit, is rejected by another kind of consumer"
                        + (QueueTypes.isQuorum(queue) ? ", or reaches the delivery limit (20 on RabbitMQ 4)" : "")
                        + ". A dead-letter-exchange policy on the queue prevents that.");
    }
}
