package io.github.amqpcontract.tools.topology;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.tools.input.JsonNodes;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;

/** The arguments of a queue, exchange or binding as JSON, and back. */
public final class ArgumentTables {
    private static final ObjectMapper JSON = new ObjectMapper();

    private ArgumentTables() {}

    public static Map<String, JsonNode> of(Map<String, Object> arguments) {
        return listed(JSON.valueToTree(arguments));
    }

    /** From a JSON object. Anything else is an empty table, which the management API may write as a list. */
    public static Map<String, JsonNode> listed(JsonNode table) {
        Map<String, JsonNode> entries = new TreeMap<>();
        table.properties().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        return entries;
    }

    /** One argument as a contract would give it. */
    public static Object value(JsonNode json) {
        if (json.isContainerNode()) {
            Map<String, Object> table = new TreeMap<>();
            json.properties().forEach(entry -> table.put(entry.getKey(), value(entry.getValue())));
            return json.isObject()
                    ? table
                    : JsonNodes.values(json).map(ArgumentTables::value).toList();
        }
        if (json.isIntegralNumber() && json.canConvertToLong()) {
            return json.longValue();
        }
        return json.isBoolean()
                ? (Object) json.booleanValue()
                : json.isNumber() ? (Object) json.doubleValue() : json.asText();
    }

    /** Each value as text that is the same however a document was reformatted, and whichever side it comes from. */
    public static Map<String, String> spelled(Map<String, JsonNode> arguments) {
        Map<String, String> spelled = new TreeMap<>();
        arguments.forEach((name, value) -> spelled.put(name, spell(value)));
        return spelled;
    }

    private static String spell(JsonNode value) {
        if (value.isContainerNode()) {
            Object parts = value.isObject()
                    ? spelled(listed(value))
                    : JsonNodes.values(value).map(ArgumentTables::spell).toList();
            return parts.toString();
        }
        // Tools that reformat JSON round its numbers to doubles.
        return value.isNumber() && Double.isFinite(value.asDouble())
                ? BigDecimal.valueOf(value.asDouble()).stripTrailingZeros().toPlainString()
                : value.toString();
    }
}
