package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** The contract's messages, described for someone who has not read its code. Immutable. */
public final class MessageCatalogue {
    public record CatalogueEntry(
            String id,
            String title,
            String kind,
            String exchange,
            String key,
            String summary,
            List<ReceivingQueue> receivers) {}

    public record ReceivingQueue(String queue, String field) {}

    /** The replies are an RPC's own, and then each of its errors. */
    public record MessageDetails(
            String description,
            String type,
            String contentType,
            BodyForm form,
            List<SchemaFields.FieldRow> fields,
            String definition,
            MessageDraft example,
            List<ReplyFields> replies) {}

    record ReplyFields(String title, List<SchemaFields.FieldRow> fields) {}

    private final Topology topology;
    private final RouteNames names;

    public MessageCatalogue(Topology topology) {
        this.topology = topology;
        this.names = new RouteNames(topology);
    }

    public List<CatalogueEntry> entries() {
        return topology.routes().stream()
                .map(route -> new CatalogueEntry(
                        names.id(route),
                        RouteNames.title(route),
                        names.kind(route),
                        route.exchange().name(),
                        route.routingKey(),
                        route.summary().orElse(""),
                        receivers(route)))
                .sorted(Comparator.comparing(CatalogueEntry::title).thenComparing(CatalogueEntry::id))
                .toList();
    }

    public Optional<Route<?>> route(String id) {
        return topology.routes().stream()
                .filter(route -> names.id(route).equals(id))
                .findFirst();
    }

    public Optional<Rpc<?, ?, ?>> rpcOf(Route<?> route) {
        return names.rpcOf(route);
    }

    public MessageDetails describe(Route<?> route) {
        Schema<?> schema = route.schema();
        SchemaDocument document = SchemaDocument.of(schema);
        List<ReplyFields> replies = new ArrayList<>();
        rpcOf(route).ifPresent(rpc -> {
            replies.add(reply("Reply: " + rpc.reply().type().getSimpleName(), rpc.reply()));
            new TreeMap<>(rpc.errors()).forEach((code, error) -> replies.add(reply("Error: " + code, error)));
        });
        return new MessageDetails(
                route.description().orElse(""),
                schema.type().getTypeName(),
                BodyForm.contentType(schema),
                BodyForm.of(schema),
                SchemaFields.of(document),
                schema.format().flatMap(Format::schema).map(JsonNode::asText).orElse(""),
                SchemaExample.of(document, BodyForm.of(schema)),
                replies);
    }

    private static ReplyFields reply(String title, Schema<?> schema) {
        return new ReplyFields(title, SchemaFields.of(SchemaDocument.of(schema)));
    }

    private List<ReceivingQueue> receivers(Route<?> route) {
        return topology.sources().stream()
                .filter(source ->
                        source.route().equals(route) || topology.casesOf(source).contains(route))
                .map(source -> new ReceivingQueue(
                        source.queue().name(), topology.fieldName(source).orElse("")))
                .toList();
    }
}
