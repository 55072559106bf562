package io.github.amqpcontract.tools.management;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the broker's bindings into the library's own values. */
public final class BindingValues {

    private BindingValues() {}

    public static List<Binding> read(ManagementReader reader) throws IOException, InterruptedException {
        List<BrokerBinding> listed = BrokerBinding.read(reader);
        Map<String, JsonNode> exchanges = reader.named(
                "exchanges",
                listed.stream()
                        .flatMap(found -> found.toQueue()
                                ? Stream.of(found.source())
                                : Stream.of(found.source(), found.destination()))
                        .collect(Collectors.toSet()));
        Map<String, JsonNode> queues = reader.named(
                "queues",
                listed.stream()
                        .filter(BrokerBinding::toQueue)
                        .map(BrokerBinding::destination)
                        .collect(Collectors.toSet()));
        List<Binding> bindings = new ArrayList<>();
        for (BrokerBinding found : listed) {
            JsonNode from = exchanges.get(found.source());
            JsonNode to = (found.toQueue() ? queues : exchanges).get(found.destination());
            if (from == null || to == null) {
                // It was deleted between the requests.
                continue;
            }
            bindings.add(found.entry()
                    .toBinding(name -> exchange(name.equals(found.source()) ? from : to), name -> queue(to)));
        }
        return List.copyOf(bindings);
    }

    private static Exchange exchange(JsonNode item) {
        return Exchange.ofType(item.path("name").asText(), item.path("type").asText())
                .existing();
    }

    private static Queue queue(JsonNode item) {
        String name = item.path("name").asText();
        return (switch (item.path("type").asText()) {
                    case QueueTypes.QUORUM -> Queue.quorum(name);
                    case QueueTypes.STREAM -> Queue.stream(name);
                    default -> Queue.classic(name);
                })
                .existing();
    }
}
