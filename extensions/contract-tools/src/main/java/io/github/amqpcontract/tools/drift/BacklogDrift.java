package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.DelayNames;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the queues that get what the contract publishes, and that are full or that nobody empties. One full queue makes the broker
 * refuse a publish for all its subscribers, and the refusal does not say which queue it was.
 *
 * @param isOurs whether the contract knows a queue. Only whether such a one is full counts, since its workers may be between deploys
 */
record BacklogDrift(ManagementReader reader, FoundQueues found, Predicate<String> isOurs) {

    List<DriftFinding> find(Topology topology, List<BrokerBinding> bindings) throws IOException, InterruptedException {
        Map<String, JsonNode> suspects = new TreeMap<>();
        for (String name : reachedQueues(topology, bindings)) {
            JsonNode queue = isOurs.test(name) && found.messages(name) == 0
                    ? MissingNode.getInstance()
                    : reader.details("queues", name);
            if (isFull(queue) || isUnconsumed(name, queue)) {
                suspects.put(name, queue);
            }
        }
        if (suspects.isEmpty()) {
            return List.of();
        }
        // The broker's statistics lag, so a consumer that has just come, or a queue that is being emptied, shows only
        // later.
        Thread.sleep(FoundQueues.NEXT_COUNT.toMillis());
        List<DriftFinding> findings = new ArrayList<>();
        for (String name : suspects.keySet()) {
            finding(name, reader.details("queues", name)).ifPresent(findings::add);
        }
        return findings;
    }

    private static Set<String> reachedQueues(Topology topology, List<BrokerBinding> bindings) {
        Set<String> exchanges = new HashSet<>();
        Set<String> queues = new TreeSet<>();
        for (Route<?> route : topology.routes()) {
            boolean direct = route.exchange().name().isEmpty();
            (direct ? queues : exchanges)
                    .add(direct ? route.routingKey() : route.exchange().name());
        }
        for (boolean grew = true; grew; ) {
            grew = false;
            for (BrokerBinding binding : bindings) {
                grew |= exchanges.contains(binding.source())
                        && (binding.toQueue() ? queues : exchanges).add(binding.destination());
            }
        }
        queues.removeIf(DelayNames::isPart);
        return queues;
    }

    private Optional<DriftFinding> finding(String name, JsonNode queue) {
        boolean full = isFull(queue);
        // A broker that gathers no statistics does not count consumers.
        boolean unconsumed = isUnconsumed(name, queue) && queue.has("consumers");
        if (!full && !unconsumed) {
            return Optional.empty();
        }
        long messages = queue.path("messages").asLong();
        String description = "The queue \"" + name + "\" gets what the contract publishes, and "
                + (unconsumed ? "has no consumer. It " : "") + "holds " + messages
                + (messages == 1 ? " message" : " messages")
                + (full
                        ? ". It is full, so the broker refuses each publish that reaches it, though other queues take their copies."
                        : ".")
                + (unconsumed
                        ? " Start its consumer, or have its owner unbind it if its subscription is gone."
                                + " If it is meant to keep messages, add it to the contract as existing()."
                        : " Its consumers must catch up.");
        return Optional.of(new DriftFinding(
                full ? "full" : "unconsumed", DriftFinding.QUEUE, name, description, DriftFinding.NO_COMMAND));
    }

    /** An empty queue that never refuses has done no harm yet, and reading never empties a stream. */
    private boolean isUnconsumed(String name, JsonNode queue) {
        return !isOurs.test(name)
                && !queue.path("type").asText().equals(QueueTypes.STREAM)
                && queue.path("consumers").asLong() == 0
                && (queue.path("messages").asLong() > 0 || refusesWhenFull(queue));
    }

    private static boolean isFull(JsonNode queue) {
        return refusesWhenFull(queue)
                && (hasReached(queue, "max-length", "messages_ready")
                        || hasReached(queue, "max-length-bytes", "message_bytes_ready"));
    }

    private static boolean refusesWhenFull(JsonNode queue) {
        return settings(queue, "overflow").anyMatch(mode -> mode.asText().startsWith(Arguments.REJECT_PUBLISH));
    }

    private static boolean hasReached(JsonNode queue, String limit, String count) {
        return settings(queue, limit)
                .anyMatch(most -> most.isNumber() && queue.path(count).asLong(-1) >= most.asLong());
    }

    /** What the queue's argument says, and what its policies do. */
    private static Stream<JsonNode> settings(JsonNode queue, String key) {
        return Stream.of(
                queue.path("arguments").path("x-" + key),
                queue.path("effective_policy_definition").path(key));
    }
}
