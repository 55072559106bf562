package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.tools.topology.ArgumentTables;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A policy or an operator policy. Which one applies is worked out here as the broker does it, since the API's own answer
 * lags behind on RabbitMQ 3, and there is none for a queue that is yet to be declared.
 */
record BrokerPolicy(
        String name, boolean operator, Pattern pattern, String applyTo, long priority, ObjectNode definition) {
    private static final String EXCHANGE = "exchange";

    private static final Map<String, Set<String>> APPLIES_TO = Map.of(
            EXCHANGE,
            Set.of("all", "exchanges"),
            QueueTypes.CLASSIC,
            Set.of("all", "queues", "classic_queues"),
            QueueTypes.QUORUM,
            Set.of("all", "queues", "quorum_queues"),
            QueueTypes.STREAM,
            Set.of("all", "queues", "streams"));

    /** One key that a queue's type does not support keeps the whole policy from applying to it. */
    private static final Map<String, Pattern> UNSUPPORTED = Map.of(
            QueueTypes.CLASSIC,
            Pattern.compile("max-age|stream-max-segment-size-bytes|initial-cluster-size|delivery-limit"
                    + "|dead-letter-strategy|max-in-memory-.*|target-group-size"),
            QueueTypes.QUORUM,
            Pattern.compile("max-priority|queue-mode|ha-(mode|params|sync-mode|promote-.*)|queue-master-locator|max-age"
                    + "|stream-max-segment-size-bytes|initial-cluster-size"),
            QueueTypes.STREAM,
            Pattern.compile(
                    "expires|message-ttl|dead-letter-.*|max-length|max-in-memory-.*|max-priority|overflow|queue-mode"
                            + "|delivery-limit|ha-(mode|params|sync-mode|promote-.*)|queue-master-locator|target-group-size"));

    /** Stands in for the policy of a queue that has none. */
    static BrokerPolicy none() {
        return new BrokerPolicy("", false, Pattern.compile(""), "all", -1, JsonNodeFactory.instance.objectNode());
    }

    /** Operator policies come first. */
    static List<BrokerPolicy> read(ManagementReader reader) throws IOException, InterruptedException {
        List<BrokerPolicy> policies = new ArrayList<>();
        for (boolean operator : List.of(true, false)) {
            for (JsonNode item : reader.all(collection(operator))) {
                policies.add(new BrokerPolicy(
                        item.path("name").asText(),
                        operator,
                        pattern(item),
                        item.path("apply-to").asText("all"),
                        item.path("priority").asLong(),
                        JsonNodeFactory.instance.objectNode().setAll(ArgumentTables.listed(item.path("definition")))));
            }
        }
        return policies;
    }

    private static Pattern pattern(JsonNode item) throws IOException {
        try {
            return Pattern.compile(javaSyntax(item.path("pattern").asText()), Pattern.UNIX_LINES);
        } catch (PatternSyntaxException foreign) {
            throw new IOException(
                    "The pattern of the policy " + item.path("name")
                            + " has syntax that Java lacks, so what it applies to" + " is not known: "
                            + foreign.getDescription() + ". Write it more plainly.",
                    foreign);
        }
    }

    /** Java would read a POSIX class as a set of letters. */
    private static String javaSyntax(String pcre) {
        return Pattern.compile("\\[:([a-z])([a-z]+):]")
                .matcher(pcre.replace("[:word:]", "\\w")
                        .replace("[:xdigit:]", "\\p{XDigit}")
                        .replace("(?P<", "(?<"))
                .replaceAll(posix -> "\\\\p{" + posix.group(1).toUpperCase(Locale.ROOT) + posix.group(2) + "}");
    }

    static String collection(boolean operator) {
        return operator ? "operator-policies" : "policies";
    }

    static List<BrokerPolicy> applying(List<BrokerPolicy> policies, Queue queue) {
        return applying(
                policies,
                queue.type(),
                queue.isPerInstance() ? Names.instanceQueue(queue.name(), new UUID(0, 0)) : queue.name());
    }

    static List<BrokerPolicy> applying(List<BrokerPolicy> policies, Exchange exchange) {
        return applying(policies, EXCHANGE, exchange.name());
    }

    /** The operator policy and the policy of the highest priority. Of equals the broker may take any, so all count. */
    private static List<BrokerPolicy> applying(List<BrokerPolicy> policies, String type, String name) {
        List<BrokerPolicy> matching =
                policies.stream().filter(policy -> policy.matches(type, name)).toList();
        return matching.stream()
                .filter(policy -> matching.stream()
                        .noneMatch(other -> other.operator == policy.operator && other.priority > policy.priority))
                .toList();
    }

    private boolean matches(String type, String resource) {
        Pattern unsupported = UNSUPPORTED.get(type);
        return APPLIES_TO.getOrDefault(type, Set.of()).contains(applyTo)
                && pattern.matcher(resource).find()
                && (unsupported == null
                        || definition.properties().stream()
                                .noneMatch(
                                        key -> unsupported.matcher(key.getKey()).matches()));
    }

    BrokerPolicy without(String key) {
        ObjectNode rest = definition.deepCopy();
        rest.remove(key);
        return new BrokerPolicy(name, operator, pattern, applyTo, priority, rest);
    }

    String describe() {
        return (operator ? "operator policy" : "policy") + " \"" + name + "\"";
    }
}
