package io.github.amqpcontract.tools.topology;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.AcceptedQueues;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A queue as the broker has it, with its type among its arguments. Exported documents store these components by name. */
public record QueueEntry(String name, boolean durable, boolean autoDelete, Map<String, JsonNode> arguments) {

    /** From one of {@code Topology.queues()}. */
    public static QueueEntry of(Queue queue) {
        return new QueueEntry(
                queue.name(), queue.isDurable(), queue.isAutoDelete(), ArgumentTables.of(queue.arguments()));
    }

    /** From an item of the management API. */
    public static QueueEntry listed(JsonNode item) {
        Map<String, JsonNode> arguments = ArgumentTables.listed(item.path("arguments"));
        arguments.put(Arguments.QUEUE_TYPE, TextNode.valueOf(item.path("type").asText()));
        return new QueueEntry(
                item.path("name").asText(),
                item.path("durable").asBoolean(),
                item.path("auto_delete").asBoolean(),
                arguments);
    }

    /**
     * How this queue differs from one that a contract declares, with this one's values first. Arguments with which the contract
     * starts all the same, such as an earlier default delivery limit, are no difference.
     */
    public List<SettingDifference> differences(Queue declared, Topology topology) {
        boolean accepted = AcceptedQueues.arguments(topology, declared).stream()
                .anyMatch(form -> SettingDifference.ofArguments(arguments, ArgumentTables.of(form))
                        .findAny()
                        .isEmpty());
        Map<String, JsonNode> wanted = accepted ? arguments : of(declared).arguments;
        Map<String, JsonNode> own = withoutType(arguments);
        return Stream.of(
                        SettingDifference.of("type", type(arguments), type(wanted)),
                        SettingDifference.of("durable", durable, declared.isDurable()),
                        SettingDifference.of("auto-delete", autoDelete, declared.isAutoDelete()),
                        SettingDifference.ofArguments(own, withoutType(wanted)))
                .flatMap(Function.identity())
                .toList();
    }

    private static String type(Map<String, JsonNode> arguments) {
        return arguments
                .getOrDefault(Arguments.QUEUE_TYPE, MissingNode.getInstance())
                .asText(QueueTypes.CLASSIC);
    }

    private static Map<String, JsonNode> withoutType(Map<String, JsonNode> arguments) {
        Map<String, JsonNode> rest = new TreeMap<>(arguments);
        rest.remove(Arguments.QUEUE_TYPE);
        return rest;
    }
}
