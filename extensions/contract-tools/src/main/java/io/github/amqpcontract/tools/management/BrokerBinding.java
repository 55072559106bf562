package io.github.amqpcontract.tools.management;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.tools.topology.ArgumentTables;
import io.github.amqpcontract.tools.topology.BindingEntry;
import java.io.IOException;
import java.util.List;

/**
 * A binding as the API lists it.
 *
 * @param id what tells it from the others between the same two ends
 */
public record BrokerBinding(
        String source, boolean toQueue, String destination, String key, JsonNode arguments, String id) {
    public BindingEntry entry() {
        return new BindingEntry(
                source, toQueue ? "queue" : "exchange", destination, key, ArgumentTables.listed(arguments));
    }

    /** All but those of the default exchange, which every queue has. */
    public static List<BrokerBinding> read(ManagementReader reader) throws IOException, InterruptedException {
        return reader.all("bindings").stream()
                .map(item -> new BrokerBinding(
                        item.path("source").asText(),
                        item.path("destination_type").asText().equals("queue"),
                        item.path("destination").asText(),
                        item.path("routing_key").asText(),
                        item.path("arguments"),
                        item.path("properties_key").asText()))
                .filter(binding -> !binding.source.isEmpty())
                .toList();
    }
}
