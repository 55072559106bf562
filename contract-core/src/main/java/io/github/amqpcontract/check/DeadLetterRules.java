package io.github.amqpcontract.check;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows each queue's dead letters, and finds where they would be lost. */
final class DeadLetterRules {
    private final ContractParts parts;
    private final Router router;
    private final Set<Queue> consumed;

    DeadLetterRules(ContractParts parts, Router router) {
        this.parts = parts;
        this.router = router;
        this.consumed = parts.sources().stream().map(Source::queue).collect(Collectors.toSet());
    }

    Stream<Problem> problems() {
        return parts.findings(
                parts.queues(), queue -> holdsFailures(queue) && !isElsewhere(queue) ? unrouted(queue) : List.of());
    }

    Stream<Problem> warnings(boolean typeScript) {
        return parts.findings(parts.queues(), queue -> {
            if (isElsewhere(queue)) {
                return List.of("the dead letters of " + queue + " go to "
                        + queue.deadLetterExchange().orElseThrow()
                        + ", whose bindings are not in the contract. They are lost unless it routes them to a queue.");
            }
            if (!holdsFailures(queue)) {
                return unrouted(queue);
            }
            return typeScript ? lostByTypeScript(queue) : List.of();
        });
    }

    /**
     * Whether what the queue dead-letters has failed. With raw arguments and no consumer it may be on its way, as from a
     * queue that delays messages.
     */
    boolean holdsFailures(Queue queue) {
        return consumed.contains(queue)
                || queue.deadLetterExchange().filter(ExchangeTypes::isUnknown).isEmpty();
    }

    /** Whether a raw argument sends its dead letters where the check cannot follow. */
    private boolean isElsewhere(Queue queue) {
        return router.deadLetterExchange(queue)
                .filter(exchange -> ExchangeTypes.isUnknown(exchange)
                        || (exchange.isExisting() && router.boundKeys(exchange).isEmpty()))
                .filter(exchange -> !exchange.name().isEmpty())
                .isPresent();
    }

    private Collection<String> unrouted(Queue queue) {
        Exchange exchange = router.deadLetterExchange(queue).orElse(null);
        if (exchange == null || ExchangeTypes.isMissing(exchange)) {
            return List.of();
        }
        if (exchange.isInternal()
                && queue.deadLetterExchange().filter(ExchangeTypes::isUnknown).isPresent()
                && consumed.contains(queue)) {
            return List.of(queue
                    + ": its dead-letter exchange is internal, so a worker cannot publish to it. Remove internal().");
        }
        List<Queue> targets = router.deadLetterQueues(queue);
        if (targets.contains(queue)) {
            return List.of(exchange + " routes the dead letters of " + queue
                    + " back to it, for ever. Use another exchange or key.");
        }
        List<String> unrouted = router.deadLetterShapes(queue).stream()
                .filter(shape -> !router.covers(exchange, shape))
                .map(shape -> "\"" + Topics.show(shape) + "\"")
                .toList();
        if (unrouted.isEmpty() && !targets.isEmpty()) {
            return List.of();
        }
        return List.of("dead-letter " + exchange + " would not route the dead letters of " + queue
                + (unrouted.isEmpty() ? "" : " with key " + String.join(" or ", unrouted))
                + ". Add a Binding from it to a queue, or use deadLetterQueue().");
    }

    /** Its retries come back under the queue's name, and it lets the broker dead-letter them under that key. */
    private Collection<String> lostByTypeScript(Queue queue) {
        boolean retriesByCopy = queue.retry().maxRetries() > 0
                && !queue.isStream()
                && (!queue.waitQueueNames().isEmpty() || !QueueTypes.isQuorum(queue));
        return router.deadLetterExchange(queue)
                .filter(exchange -> retriesByCopy && queue.deadLetterKey().isEmpty())
                .filter(exchange -> !router.covers(exchange, Topics.words(queue.name())))
                .map(exchange ->
                        List.of("a TypeScript worker on " + queue + " dead-letters a retried message under the key \""
                                + queue.name() + "\", which " + exchange
                                + " does not route, so it is lost. Bind that key too, or"
                                + " give deadLetter() a fixed key."))
                .orElse(List.of());
    }
}
