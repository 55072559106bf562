package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.ExternalCommand;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.StateMachine;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.Manifest.Receiver;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.AcceptedQueues;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.Replacement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the AsyncAPI document: a channel for each route and consumed queue, and an operation for each use of one. */
public final class AsyncApiExporter {
    /** On the channel of a per-instance queue, which the manifest does not list: its arguments. */
    public static final String INSTANCE_ARGUMENTS = "x-amqp-arguments";
    /** On a send operation: where in the message its partition key is. */
    public static final String PARTITION_KEY_LOCATION = "x-amqp-partition-key-location";

    private static final String BINDING_VERSION = "0.3.0";
    private static final int TRANSIENT = 1;
    private static final int PERSISTENT = 2;
    static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]+)}");

    private final Topology topology;
    private final ObjectNode channels = JsonNodeFactory.instance.objectNode();
    private final ObjectNode operations = JsonNodeFactory.instance.objectNode();
    private final MessageComponents messages;
    private final UniqueIds channelIds = new UniqueIds();
    private final UniqueIds operationIds = new UniqueIds();
    private final Map<String, String> queueChannels = new HashMap<>();

    private final Map<Route<?>, List<Source<?>>> sourcesByRoute = new HashMap<>();
    private final Map<Route<?>, List<Source<?>>> sourcesByCase = new HashMap<>();
    private final Map<Route<?>, String> uniqueNames = new HashMap<>();

    private AsyncApiExporter(Topology topology) {
        this.topology = topology;
        for (Source<?> source : sortedSources()) {
            sourcesByRoute
                    .computeIfAbsent(source.route(), route -> new ArrayList<>())
                    .add(source);
            for (Route<?> each : Set.copyOf(topology.casesOf(source))) {
                sourcesByCase.computeIfAbsent(each, route -> new ArrayList<>()).add(source);
            }
        }
        this.messages = new MessageComponents(topology.isCompatibleWithSpringAmqp());
    }

    /** With a service, the document also records what that service publishes and handles. */
    public static ObjectNode document(Topology topology, DocumentInfo info, @Nullable ServiceRoles service) {
        AsyncApiExporter exporter = new AsyncApiExporter(topology);
        if (service != null) {
            // The service's entry refers to routes by name.
            UniqueIds names = new UniqueIds();
            exporter.sortedRoutes().forEach(route -> exporter.uniqueNames.put(route, names.next(exporter.name(route))));
        }
        List<RouteEntry> routes = new ArrayList<>();
        for (Route<?> route : exporter.sortedRoutes()) {
            routes.add(exporter.export(route));
        }
        Map<String, String> workflows = new TreeMap<>();
        topology.workflows().stream()
                .sorted(Comparator.comparing(StateMachine::name))
                .forEach(workflow -> workflows.put(workflow.name(), exporter.messages.add(workflow.schema())));
        ObjectNode document = JsonNodeFactory.instance.objectNode().put("asyncapi", "3.1.0");
        info.writeTo(document);
        document.put("defaultContentType", ExportedDocument.DEFAULT_CONTENT_TYPE);
        document.set("channels", exporter.channels);
        document.set("operations", exporter.operations);
        document.set("components", exporter.messages.components());
        document.set(Manifest.KEY, DocumentFormats.JSON.valueToTree(ManifestEntries.manifest(topology, routes)));
        Neighbours neighbours = Neighbours.of(topology, exporter::name);
        if (!neighbours.equals(Neighbours.NONE)) {
            document.withObjectProperty(Manifest.KEY).set(Neighbours.KEY, DocumentFormats.JSON.valueToTree(neighbours));
        }
        FlowEntries flow = FlowEntries.of(topology, exporter::name);
        if (!flow.equals(FlowEntries.NONE)) {
            document.withObjectProperty(Manifest.KEY).set(FlowEntries.KEY, DocumentFormats.JSON.valueToTree(flow));
        }
        Replacement.in(topology).stream()
                .sorted(Comparator.comparing(replacement -> replacement.queue().name()))
                .forEach(replacement -> document.withObjectProperty(Manifest.KEY)
                        .withObjectProperty(ReplacedEntry.KEY)
                        .set(replacement.queue().name(), ReplacedEntry.json(replacement)));
        if (!workflows.isEmpty()) {
            document.withObjectProperty(Manifest.KEY)
                    .set(Manifest.WORKFLOWS, DocumentFormats.JSON.valueToTree(workflows));
        }
        if (service != null) {
            document.withObjectProperty(Manifest.KEY)
                    .set(ServiceEntry.KEY, DocumentFormats.JSON.valueToTree(service.entry(topology, exporter::name)));
        }
        topology.contractQueues().stream()
                .filter(AcceptedQueues::hasEarlierDefault)
                .map(Queue::name)
                .sorted()
                .forEach(name -> document.withObjectProperty(Manifest.KEY)
                        .withArrayProperty(Manifest.STATED_LIMITS)
                        .add(name));
        return document;
    }

    private List<Route<?>> sortedRoutes() {
        return topology.routes().stream().sorted(routeOrder()).toList();
    }

    private Comparator<Route<?>> routeOrder() {
        return Comparator.<Route<?>, String>comparing(this::name)
                .thenComparing(route -> route.exchange().name())
                .thenComparing(Route::routingKey)
                .thenComparing(route -> route.schema().type().getName());
    }

    private RouteEntry export(Route<?> route) {
        Optional<Rpc<?, ?, ?>> rpc = topology.rpcs().stream()
                .filter(each -> each.requests().equals(route))
                .findFirst();
        String message = messages.add(route.schema());
        String channel = rpc.isPresent() ? queueChannel(rpc.get().requests().queue()) : routeChannel(route);
        List<ObjectNode> uses = new ArrayList<>();
        ObjectNode send = operation("send", name(route), channel, message, route.summary(), route.description());
        route.longestDelay().ifPresent(longest -> send.put("x-amqp-longest-delay", longest.toString()));
        route.partitionKey().ifPresent(component -> {
            send.put("x-amqp-partition-key", component);
            Optional.ofNullable(parameter(route.schema(), component).get("location"))
                    .ifPresent(location -> send.set(PARTITION_KEY_LOCATION, location));
        });
        binding(send)
                .put("deliveryMode", rpc.isPresent() ? TRANSIENT : PERSISTENT)
                .put("mandatory", !route.allowsUnrouted());
        uses.add(send);

        List<Source<?>> sources = sources(route);
        for (Source<?> source : sources) {
            String queue = queueChannel(source.queue());
            String name = fieldName(source).orElse(source.queue().name());
            ObjectNode receive = operation("receive", name, queue, message, source.summary(), source.description());
            topology.casesOf(source).stream()
                    .sorted(routeOrder())
                    .forEach(member -> link(receive, queue, List.of(messages.add(member.schema()))));
            binding(receive).put("ack", true);
            uses.add(receive);
        }
        rpc.ifPresent(unused -> messages.correlate(message));
        return new RouteEntry(
                name(route),
                rpc.isPresent() ? "rpc" : route instanceof Event<?> ? "event" : "command",
                target(route).name(),
                rpc.isPresent()
                        ? route.routingKey()
                        : PLACEHOLDER.matcher(route.routingKey()).replaceAll("*"),
                channels.get(channel).path("parameters").findValuesAsText("location"),
                message,
                rpc.map(found -> replies(found, uses)).orElse(Map.of()),
                Stream.concat(sources.stream(), sourcesByCase.getOrDefault(route, List.of()).stream())
                        .map(source -> new Receiver(
                                source.queue().name(),
                                source.bindings().stream().map(BindingEntry::of).toList()))
                        .toList());
    }

    private List<Source<?>> sources(Route<?> route) {
        return route instanceof Command<?> command ? List.of(command) : sourcesByRoute.getOrDefault(route, List.of());
    }

    private List<Source<?>> sortedSources() {
        return topology.sources().stream()
                .sorted(Comparator.<Source<?>, String>comparing(
                                source -> source.queue().name())
                        .thenComparing(source -> source.bindings().toString()))
                .toList();
    }

    /** A sender's bridge changes the way to a command's exchange, and not the command. */
    private static Exchange target(Route<?> route) {
        if (route instanceof ExternalCommand<?> external) {
            return external.bridge().flatMap(Binding::toExchange).orElse(route.exchange());
        }
        return route instanceof Command<?> command && !command.bindings().isEmpty()
                ? command.bindings().get(command.bindings().size() - 1).exchange()
                : route.exchange();
    }

    private String routeChannel(Route<?> route) {
        String id = channelIds.next(name(route));
        ObjectNode channel = channels.putObject(id);
        ObjectNode parameters = channel.objectNode();
        UniqueIds parameterIds = new UniqueIds();
        String address = PLACEHOLDER.matcher(route.routingKey()).replaceAll(placeholder -> {
            String parameter = parameterIds.next(placeholder.group(1));
            parameters.set(parameter, parameter(route.schema(), placeholder.group(1)));
            return "{" + parameter + "}";
        });
        // AsyncAPI reads these two as a URL's query and fragment. With parameters there must be an address.
        channel.put("address", address.replace("?", "%3F").replace("#", "%23"));
        route.summary().ifPresent(summary -> channel.put("summary", summary));
        route.description().ifPresent(description -> channel.put("description", description));
        if (!parameters.isEmpty()) {
            channel.set("parameters", parameters);
        }
        Exchange exchange = route.exchange();
        binding(channel)
                .put("is", "routingKey")
                .putObject("exchange")
                .put("name", exchange.name())
                // The binding knows only the built-in types.
                .put(ExchangeTypes.isPlugin(exchange) ? "x-type" : "type", exchange.type())
                .put("durable", exchange.isDurable())
                .put("autoDelete", exchange.isAutoDelete());
        return id;
    }

    private static ObjectNode parameter(Schema<?> schema, String component) {
        return schema.format().isEmpty()
                ? new JsonSchemas(schema).parameter(component)
                : JsonNodeFactory.instance
                        .objectNode()
                        .put("description", "The message's " + component + ", as one word.");
    }

    private String queueChannel(Queue queue) {
        return queueChannels.computeIfAbsent(queue.name(), name -> {
            String id = channelIds.next(name);
            ObjectNode channel = channels.putObject(id);
            // A name that AsyncAPI would read as having parameters, a query or a fragment is in the binding alone.
            channel.put("address", name.matches("[^{}?#]*") ? name : null);
            FailurePolicy.describe(queue, channel);
            if (queue.isPerInstance()) {
                channel.put("x-amqp-per-instance", true);
                if (!queue.arguments().isEmpty()) {
                    channel.set(INSTANCE_ARGUMENTS, DocumentFormats.JSON.valueToTree(queue.arguments()));
                }
            } else if (!queue.partitions().isEmpty()) {
                channel.put("x-amqp-partitions", queue.partitions().size());
            }
            binding(channel)
                    .put("is", "queue")
                    .putObject("queue")
                    .put("name", name)
                    .put("durable", queue.isDurable())
                    .put("exclusive", queue.isPerInstance())
                    .put("autoDelete", queue.isAutoDelete());
            return id;
        });
    }

    private ObjectNode operation(
            String action,
            String name,
            String channel,
            String message,
            Optional<String> summary,
            Optional<String> description) {
        ObjectNode operation =
                operations.putObject(operationIds.next(action + "." + name)).put("action", action);
        summary.ifPresent(text -> operation.put("summary", text));
        description.ifPresent(text -> operation.put("description", text));
        link(operation, channel, List.of(message));
        return operation;
    }

    private Map<String, String> replies(Rpc<?, ?, ?> rpc, List<ObjectNode> operations) {
        Map<String, String> replies = new TreeMap<>();
        replies.put(RouteEntry.REPLY, messages.add(rpc.reply()));
        new TreeMap<>(rpc.errors()).forEach((code, error) -> replies.put(code, messages.addError(code, error)));
        replies.values().forEach(messages::correlate);

        String channel = channelIds.next(name(rpc.requests()) + ".reply");
        channels.putObject(channel).putNull("address");
        for (ObjectNode operation : operations) {
            ObjectNode reply = operation.putObject("reply");
            reply.putObject("address")
                    .put("description", "The request's AMQP property reply_to, through the default exchange.")
                    .put("location", "$message.header#/reply_to");
            link(reply, channel, replies.values());
        }
        return replies;
    }

    /** Puts messages on a channel, and points an operation or a reply at both. */
    private void link(ObjectNode user, String channel, Collection<String> names) {
        user.putObject("channel").put("$ref", "#/channels/" + channel);
        for (String message : names) {
            channels.withObjectProperty(channel)
                    .withObjectProperty("messages")
                    .putObject(message)
                    .put("$ref", "#/components/messages/" + message);
            ObjectNode reference = user.objectNode().put("$ref", "#/channels/" + channel + "/messages/" + message);
            if (JsonNodes.values(user.path("messages")).noneMatch(reference::equals)) {
                user.withArrayProperty("messages").add(reference);
            }
        }
    }

    private static ObjectNode binding(ObjectNode owner) {
        return owner.putObject("bindings").putObject("amqp").put("bindingVersion", BINDING_VERSION);
    }

    private String name(Route<?> route) {
        return uniqueNames.getOrDefault(route, fieldName(route).orElse(MessageComponents.name(route.schema())));
    }

    private Optional<String> fieldName(Part part) {
        return ServiceRoles.fieldName(topology, part);
    }
}
