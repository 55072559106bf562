package io.github.amqpcontract.routing;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Replacement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a contract's own routing brought a delivery to its queue. It follows the bindings backward from the queue,
 * so the contract's other queues cost nothing. Fill it on one thread; after that any thread may read it.
 */
final class QueueEntrances {
    /** A way out of an exchange, for the keys that match the pattern and the headers that pass the filter. */
    private record Step(
            String exchange, List<String> pattern, @Nullable Map<String, Object> filter) {}

    private static final List<String> ANY_KEY = List.of("#");

    private final Map<String, List<Step>> intoQueue = new HashMap<>();
    private final Map<String, List<Step>> intoExchange = new HashMap<>();
    private final Set<String> open = new HashSet<>();

    void add(Binding binding) {
        Step step = new Step(
                binding.exchange().name(),
                Router.pattern(binding),
                ExchangeTypes.isHeaders(binding.exchange()) ? binding.arguments() : null);
        binding.toQueue().ifPresent(queue -> add(intoQueue, queue.name(), step));
        binding.toExchange().ifPresent(exchange -> add(intoExchange, exchange.name(), step));
    }

    /** Any key can take this way, because a binding of the contract may not have been declared yet. */
    void addAlternate(String exchange, String alternate) {
        add(intoExchange, alternate, new Step(exchange, ANY_KEY, null));
    }

    /** A command is for one queue, so that queue's name on the default exchange addresses it too. */
    void addDirect(Queue queue) {
        Replacement.namesOf(queue)
                .forEach(name -> add(intoQueue, queue.name(), new Step("", Topics.words(name), null)));
    }

    /** The contract cannot know what comes to this queue. */
    void addOpen(String queue) {
        open.add(queue);
    }

    private static void add(Map<String, List<Step>> steps, String target, Step step) {
        steps.computeIfAbsent(target, unused -> new ArrayList<>()).add(step);
    }

    boolean brings(String queue, Encoded delivery) {
        if (open.contains(queue) || brings(queue, History.firstKey(delivery), delivery)) {
            return true;
        }
        // The broker also routes by each key in CC. A copy has those keys under another name.
        Map<String, @Nullable Object> headers = delivery.headers();
        return headers.getOrDefault("CC", headers.get(Names.ORIGINAL_CC)) instanceof List<?> keys
                && keys.stream().anyMatch(key -> brings(queue, String.valueOf(key), delivery));
    }

    private boolean brings(String queue, String key, Encoded delivery) {
        return leadsBack(
                intoQueue.getOrDefault(queue, List.of()),
                History.firstExchange(delivery),
                Topics.words(key),
                delivery,
                new HashSet<>());
    }

    /** Any exchange will do for a TypeScript worker's copy, which does not say where it was first published. */
    private boolean leadsBack(
            List<Step> steps, Optional<String> origin, List<String> key, Encoded delivery, Set<String> seen) {
        for (Step step : steps) {
            if (!Topics.matches(step.pattern, key)
                    || (step.filter != null && !MessagePaths.hasHeaders(step.filter, delivery))) {
                continue;
            }
            if (origin.isEmpty() || origin.get().equals(step.exchange)) {
                return true;
            }
            if (seen.add(step.exchange)
                    && leadsBack(intoExchange.getOrDefault(step.exchange, List.of()), origin, key, delivery, seen)) {
                return true;
            }
        }
        return false;
    }
}
