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
            List<RouteDeliveries.ReceivingQueue> receivers) {}

    /** The related schemas are the earlier versions that it upgrades, and an RPC's reply and errors. */
    public record MessageDetails(
            String description,
            String type,
            String contentType,
            BodyForm form,
            List<SchemaFields.FieldRow> fields,
            String definition,
            MessageDraft example,
            int version,
            List<RelatedSchema> related) {}

    record RelatedSchema(String title, List<SchemaFields.FieldRow> fields) {}

    private final Topology topology;
    private final RouteNames names;
    private final RouteDeliveries deliveries;

    public MessageCatalogue(Topology topology) {
        this.topology = topology;
        this.names = new RouteNames(topology);
        this.deliveries = new RouteDeliveries(topology);
    }

    public List<CatalogueEntry> entries() {
        return topology.routes().stream()
                .map(route -> new CatalogueEntry(
                        names.id(route),
                        names.title(route),
                        names.kind(route),
                        route.exchange().name(),
                        route.routingKey(),
                        route.summary().orElse(""),
                        deliveries.receivers(route)))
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
        List<RelatedSchema> related = new ArrayList<>();
        schema.upgrades()
                .forEach((version, old) -> related.add(
                        0,
                        related(
                                "Version " + version + ", which is upgraded: "
                                        + old.type().getSimpleName(),
                                old)));
        rpcOf(route).ifPresent(rpc -> {
            related.add(related("Reply: " + rpc.reply().type().getSimpleName(), rpc.reply()));
            new TreeMap<>(rpc.errors()).forEach((code, error) -> related.add(related("Error: " + code, error)));
        });
        return new MessageDetails(
                route.description().orElse(""),
                schema.type().getTypeName(),
                BodyForm.contentType(schema),
                BodyForm.of(schema),
                SchemaFields.of(document),
                schema.format().flatMap(Format::schema).map(JsonNode::asText).orElse(""),
                SchemaExample.of(document, BodyForm.of(schema)),
                schema.version(),
                related);
    }

    private static RelatedSchema related(String title, Schema<?> schema) {
        return new RelatedSchema(title, SchemaFields.of(SchemaDocument.of(schema)));
    }
}
