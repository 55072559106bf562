package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.management.ManagementSettings;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.Arguments;
import java.io.UncheckedIOException;
import java.util.Map;

/** Writes the requests that would mend a finding, for a POSIX shell. They work on every version of the broker. */
final class CurlCommands {
    private static final ObjectMapper ASCII =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private final ManagementSettings settings;

    CurlCommands(ManagementSettings settings) {
        this.settings = settings;
    }

    String declare(Exchange exchange) {
        return curl(
                "PUT",
                settings.url("exchanges", exchange.name()),
                ASCII.createObjectNode()
                        .put("type", exchange.type())
                        .put("durable", exchange.isDurable())
                        .put("auto_delete", exchange.isAutoDelete())
                        .put("internal", exchange.isInternal())
                        .set("arguments", json(exchange.arguments())));
    }

    String declare(Queue queue) {
        ObjectNode arguments = json(queue.arguments());
        if (arguments.path(Arguments.DELIVERY_LIMIT).asLong() < 0) {
            // RabbitMQ 3 reads -1 as no redelivery at all. The library accepts this number on every version.
            arguments.put(Arguments.DELIVERY_LIMIT, Integer.MAX_VALUE);
        }
        return curl(
                "PUT",
                settings.url("queues", queue.name()),
                ASCII.createObjectNode()
                        .put("durable", queue.isDurable())
                        .put("auto_delete", queue.isAutoDelete())
                        .set("arguments", arguments));
    }

    String delete(Queue queue) {
        return curl("DELETE", settings.url("queues", queue.name()));
    }

    String bind(Binding binding) {
        return curl(
                "POST",
                settings.url(
                        "bindings",
                        "e",
                        binding.exchange().name(),
                        binding.toQueue().isPresent() ? "q" : "e",
                        BindingEntry.of(binding).destination()),
                ASCII.createObjectNode().put("routing_key", binding.key()).set("arguments", json(binding.arguments())));
    }

    String unbind(BrokerBinding binding) {
        return curl(
                "DELETE",
                settings.url(
                        "bindings",
                        "e",
                        binding.source(),
                        binding.toQueue() ? "q" : "e",
                        binding.destination(),
                        binding.id()));
    }

    /** A policy for this one queue, which outranks the given one and sets the same. */
    String outrank(BrokerPolicy policy, Queue queue) {
        // Each worker's own queue has a UUID after the name.
        String pattern = "^" + literal(queue.name()) + (queue.isPerInstance() ? "\\.[-0-9a-f]{36}$" : "$");
        return put(policy, DriftFinding.QUEUE + "." + queue.name(), pattern, "queues", bytes(queue));
    }

    String outrank(BrokerPolicy policy, Exchange exchange) {
        String pattern = "^" + literal(exchange.name()) + "$";
        return put(
                policy, DriftFinding.EXCHANGE + "." + exchange.name(), pattern, "exchanges", QueueSettings.UNLIMITED);
    }

    /**
     * Gives the queue a copy of its policy and takes that away again. A queue whose policy changes tries at once to route
     * what it holds.
     */
    String retryHeld(BrokerPolicy current, Queue queue) {
        String name = "retry." + queue.name();
        return put(current, name, "^" + literal(queue.name()) + "$", "queues", bytes(queue)) + " && "
                + curl("DELETE", url(current, name));
    }

    /** A policy must set something, so one with nothing left sets the size that applies anyway. */
    private String put(BrokerPolicy policy, String name, String pattern, String applyTo, long bytes) {
        return curl(
                "PUT",
                url(policy, name),
                ASCII.createObjectNode()
                        .put("pattern", pattern)
                        .put("apply-to", applyTo)
                        .put("priority", policy.priority() + 1)
                        .set(
                                "definition",
                                policy.definition().isEmpty()
                                        ? ASCII.createObjectNode().put("max-length-bytes", bytes)
                                        : policy.definition()));
    }

    private String url(BrokerPolicy like, String name) {
        return settings.url(BrokerPolicy.collection(like.operator()), "amqp-contract." + name);
    }

    private static long bytes(Queue queue) {
        return QueueSettings.own(queue, "max-length-bytes");
    }

    private static String literal(String name) {
        return name.replaceAll("[\\\\^$.|?*+()\\[\\]{}]", "\\\\$0");
    }

    private static ObjectNode json(Map<String, Object> arguments) {
        return ASCII.valueToTree(arguments);
    }

    private String curl(String method, String url) {
        return "curl -fsS -u " + quote(settings.user()) + " -X " + method + " " + quote(url);
    }

    private String curl(String method, String url, JsonNode body) {
        try {
            return curl(method, url) + " -H content-type:application/json -d " + quote(ASCII.writeValueAsString(body));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
