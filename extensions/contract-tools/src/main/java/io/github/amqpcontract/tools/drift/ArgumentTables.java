package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.tools.document.JsonNodes;
import java.util.Map;
import java.util.TreeMap;

/** Arguments as JSON, in a form in which equal ones are equal whichever side they come from. */
final class ArgumentTables {
    private static final ObjectMapper JSON = new ObjectMapper();

    private ArgumentTables() {}

    static ObjectNode json(Map<String, Object> arguments) {
        return JSON.valueToTree(arguments);
    }

    static Map<String, JsonNode> comparable(JsonNode table) {
        Map<String, JsonNode> entries = new TreeMap<>();
        table.properties().forEach(entry -> entries.put(entry.getKey(), value(entry.getValue())));
        return entries;
    }

    private static JsonNode value(JsonNode value) {
        if (value.isIntegralNumber()) {
            return JsonNodeFactory.instance.numberNode(value.longValue());
        }
        if (value.isNumber()) {
            return JsonNodeFactory.instance.numberNode(value.doubleValue());
        }
        if (value.isArray()) {
            return JSON.createArrayNode()
                    .addAll(JsonNodes.values(value).map(ArgumentTables::value).toList());
        }
        return value.isObject() ? JSON.createObjectNode().setAll(comparable(value)) : value;
    }
}
