package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the policies that undo something that the contract promises. A policy that does no such harm is left out. */
final class PolicyDrift {
    /** A length that is never reached, and that JSON holds exactly. A policy must set something. */
    private static final long UNLIMITED = (1L << 53) - 1;

    private final List<BrokerPolicy> policies;
    private final CurlCommands commands;
    private final Set<String> waitQueues;
    private final Set<String> mustRoute;

    PolicyDrift(Topology topology, List<BrokerPolicy> policies, CurlCommands commands) {
        this.policies = policies;
        this.commands = commands;
        this.waitQueues = Stream.concat(
                        topology.contractQueues().stream().flatMap(queue -> queue.waitQueueNames().stream()),
                        topology.routes().stream()
                                .flatMap(route -> topology.delayQueues(route).stream())
                                .map(Queue::name))
                .collect(Collectors.toSet());
        this.mustRoute = topology.routes().stream()
                .filter(route -> !topology.allowsUnrouted(route))
                .map(route -> route.exchange().name())
                .collect(Collectors.toSet());
    }

    List<DriftFinding> of(Exchange exchange) {
        if (exchange.isExisting()
                || !mustRoute.contains(exchange.name())
                || exchange.arguments().containsKey(Arguments.ALTERNATE_EXCHANGE)) {
            return List.of();
        }
        return findings(
                DriftFinding.EXCHANGE,
                exchange.name(),
                BrokerPolicy.applying(policies, exchange),
                UNLIMITED,
                (key, value) -> when(
                        key.equals(Arguments.ALTERNATE_EXCHANGE),
                        "A message that reaches none of the contract's queues can then be Ok to its publisher."));
    }

    List<DriftFinding> of(Queue queue) {
        if (queue.isExisting()) {
            return List.of();
        }
        List<BrokerPolicy> applying = BrokerPolicy.applying(policies, queue);
        return findings(
                DriftFinding.QUEUE,
                queue.name(),
                applying,
                limit(queue, "max-length-bytes"),
                (key, value) -> queue.isStream() ? harmToStream(queue, key, value) : harm(queue, applying, key, value));
    }

    private List<DriftFinding> findings(
            String resource,
            String name,
            List<BrokerPolicy> applying,
            long ownBytes,
            BiFunction<String, JsonNode, Optional<String>> harm) {
        List<DriftFinding> findings = new ArrayList<>();
        for (BrokerPolicy policy : applying) {
            ObjectNode harmless = JsonNodeFactory.instance.objectNode();
            List<String> harms = new ArrayList<>();
            ArgumentTables.comparable(policy.definition())
                    .forEach((key, value) -> harm.apply(key, value)
                            .ifPresentOrElse(
                                    effect -> harms.add("The " + policy.describe() + " sets " + key + " to " + value
                                            + " on the " + resource + " \"" + name + "\". " + effect),
                                    () -> harmless.set(key, value)));
            if (harmless.isEmpty()) {
                harmless.put("max-length-bytes", ownBytes);
            }
            harms.forEach(description -> findings.add(new DriftFinding(
                    "policy", resource, name, description, commands.exempt(resource, name, policy, harmless))));
        }
        return findings;
    }

    private Optional<String> harm(Queue queue, List<BrokerPolicy> applying, String key, JsonNode value) {
        if (limit(queue, "max-length") == 0 && !key.equals("expires")) {
            // It is meant to hold nothing, as the queue that takes a delayed message which no other wants.
            return when(
                    key.equals("overflow")
                            && QueueTypes.isQuorum(queue)
                            && !value.asText().equals(Arguments.DROP_HEAD),
                    "The queue then refuses what it is meant to discard, and the broker offers that again and again.");
        }
        boolean waits = waitQueues.contains(queue.name());
        boolean deadLetters = queue.arguments().containsKey(Arguments.DEAD_LETTER_EXCHANGE);
        boolean lower = value.isNumber() && value.asLong() >= 0 && value.asLong() < limit(queue, key);
        return switch (key) {
            case "expires" ->
                when(
                        lower,
                        "The broker deletes the queue, with its messages, once it has had no consumer for that many milliseconds.");
            case "message-ttl" ->
                when(
                        lower && (waits || !deadLetters),
                        waits
                                ? "Messages leave before their delay is over."
                                : "Messages that wait longer are discarded.");
            case "max-length", "max-length-bytes" ->
                when(
                        lower
                                && (waits || !deadLetters)
                                && overflow(queue, applying).equals(Arguments.DROP_HEAD),
                        waits
                                ? "When it is full, messages leave before their delay is over."
                                : "When it is full, its oldest messages are discarded.");
            case "overflow" ->
                when(
                        QueueTypes.isQuorum(queue)
                                && Arguments.REJECT_PUBLISH.equals(
                                        queue.arguments().get(Arguments.OVERFLOW))
                                && !value.asText().equals(Arguments.REJECT_PUBLISH),
                        deadLetters
                                ? "That turns at-least-once dead-lettering off, so a message that the broker moves can be lost."
                                : "When it is full, its oldest messages are discarded.");
            case "delivery-limit" ->
                when(
                        lower,
                        deadLetters
                                ? "The worker cannot see that limit, so healthy messages can reach it and leave the queue."
                                : "A message that is handed back that often is discarded.");
            case "dead-letter-routing-key" ->
                when(
                        !queue.arguments().containsKey(Arguments.DEAD_LETTER_KEY)
                                && queue.deadLetterExchange()
                                        .filter(ExchangeTypes::routesByKey)
                                        .isPresent(),
                        "What the broker dead-letters may then reach no queue.");
            default -> Optional.empty();
        };
    }

    /** On a stream the policy wins over the argument. */
    private static Optional<String> harmToStream(Queue stream, String key, JsonNode value) {
        boolean shorter = (key.equals("max-length-bytes") && value.asLong() < limit(stream, key))
                || (key.equals("max-age")
                        && seconds(value.asText())
                                < seconds(String.valueOf(stream.arguments().get(Arguments.MAX_AGE))));
        return when(shorter, "The stream keeps less than the contract says, so a slow reader misses messages.");
    }

    private static double seconds(String age) {
        Matcher parts = Pattern.compile("(\\d+)([YMDhms])").matcher(age);
        if (!parts.matches()) {
            return Double.POSITIVE_INFINITY;
        }
        int[] units = {365 * 86_400, 30 * 86_400, 86_400, 3_600, 60, 1};
        return Double.parseDouble(parts.group(1)) * units["YMDhms".indexOf(parts.group(2))];
    }

    /** The policy wins on a quorum queue, and the argument on a classic one. */
    private static String overflow(Queue queue, List<BrokerPolicy> applying) {
        Optional<String> argument =
                Optional.ofNullable(queue.arguments().get(Arguments.OVERFLOW)).map(String::valueOf);
        Optional<String> policy = applying.stream()
                .flatMap(each ->
                        Stream.ofNullable(each.definition().path("overflow").textValue()))
                .findFirst();
        return (QueueTypes.isQuorum(queue) ? policy.or(() -> argument) : argument.or(() -> policy))
                .orElse(Arguments.DROP_HEAD);
    }

    private static long limit(Queue queue, String key) {
        return queue.arguments().get("x-" + key) instanceof Number own && own.longValue() >= 0
                ? own.longValue()
                : UNLIMITED;
    }

    private static Optional<String> when(boolean harmful, String effect) {
        return harmful ? Optional.of(effect) : Optional.empty();
    }
}
