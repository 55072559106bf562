package io.github.amqpcontract.tools.topology;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Exchange;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** An exchange as the broker has it. Exported documents store these components by name. */
public record ExchangeEntry(
        String name,
        String type,
        boolean durable,
        boolean autoDelete,
        boolean internal,
        Map<String, JsonNode> arguments) {

    public static ExchangeEntry of(Exchange exchange) {
        return new ExchangeEntry(
                exchange.name(),
                exchange.type(),
                exchange.isDurable(),
                exchange.isAutoDelete(),
                exchange.isInternal(),
                ArgumentTables.of(exchange.arguments()));
    }

    /** From an item of the management API. */
    public static ExchangeEntry listed(JsonNode item) {
        return new ExchangeEntry(
                item.path("name").asText(),
                item.path("type").asText(),
                item.path("durable").asBoolean(),
                item.path("auto_delete").asBoolean(),
                item.path("internal").asBoolean(),
                ArgumentTables.listed(item.path("arguments")));
    }

    public Exchange toExchange() {
        Exchange exchange = Exchange.ofType(name, type).durable(durable);
        for (Map.Entry<String, JsonNode> argument : arguments.entrySet()) {
            exchange = exchange.argument(argument.getKey(), ArgumentTables.value(argument.getValue()));
        }
        exchange = internal ? exchange.internal() : exchange;
        return autoDelete ? exchange.autoDelete() : exchange;
    }

    /** This one's values come first. */
    public List<SettingDifference> differences(ExchangeEntry other) {
        return Stream.of(
                        SettingDifference.of("type", type, other.type),
                        SettingDifference.of("durable", durable, other.durable),
                        SettingDifference.of("auto-delete", autoDelete, other.autoDelete),
                        SettingDifference.of("internal", internal, other.internal),
                        SettingDifference.ofArguments(arguments, other.arguments))
                .flatMap(Function.identity())
                .toList();
    }
}
