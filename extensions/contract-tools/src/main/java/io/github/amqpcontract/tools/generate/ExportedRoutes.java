package io.github.amqpcontract.tools.generate;

import static io.github.amqpcontract.tools.generate.ExportedDeclarations.text;

import io.github.amqpcontract.tools.document.AsyncApiExporter;
import io.github.amqpcontract.tools.document.Manifest;
import io.github.amqpcontract.tools.generate.RoutePlan.Kind;
import io.github.amqpcontract.tools.generate.RoutePlan.Subscriber;
import io.github.amqpcontract.tools.generate.RoutePlan.Wording;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.tools.types.JavaNames;
import io.github.amqpcontract.tools.types.MessageSchema;
import io.github.amqpcontract.tools.types.PayloadType;
import io.github.amqpcontract.tools.types.PayloadTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the library's own export, whose manifest says exactly what the contract declared. Used once. */
final class ExportedRoutes {
    private static final String PARTITION_KEY = "x-amqp-partition-key";

    private final DocumentNode document;
    private final ContractPlan plan;
    private final PayloadTypes types;
    private final Remarks remarks;
    /** The operations that no route has claimed, by their action and their first message. */
    private final Map<List<String>, List<DocumentNode>> operations = new HashMap<>();

    private ExportedRoutes(DocumentNode document, ContractPlan plan, PayloadTypes types, Remarks remarks) {
        this.document = document;
        this.plan = plan;
        this.types = types;
        this.remarks = remarks;
    }

    static void read(DocumentNode document, ContractPlan plan, PayloadTypes types, Remarks remarks) {
        DocumentNode manifest = document.at(Manifest.KEY);
        if (manifest.child("formatVersion").json().asInt(Integer.MAX_VALUE) > Manifest.FORMAT_VERSION) {
            throw manifest.child("formatVersion").unreadable("is not one that this release reads. Upgrade the tools.");
        }
        Map<String, DocumentNode> queueChannels = new HashMap<>();
        document.at("channels")
                .children()
                .forEach(channel -> queueOf(channel).ifPresent(queue -> queueChannels.put(queue, channel)));
        plan.requireRoomFor(queueChannels.size());
        ExportedDeclarations.read(document, queueChannels, plan, remarks);

        ExportedRoutes reader = new ExportedRoutes(document, plan, types, remarks);
        for (DocumentNode operation : document.at("operations").children()) {
            reader.operations
                    .computeIfAbsent(
                            List.of(
                                    text(operation, "action"),
                                    operation.at("messages", "0").key()),
                            unused -> new ArrayList<>())
                    .add(operation);
            // diff knows a partition key by its name in Java.
            operation
                    .child(AsyncApiExporter.PARTITION_KEY_LOCATION)
                    .text()
                    .ifPresent(location -> types.prefer(location, text(operation, PARTITION_KEY)));
        }
        manifest.at("routes").children().forEach(reader::route);
        if (plan.springAmqp) {
            remarks.note(
                    manifest.at("neighbours", "springTypeIds"),
                    "Messages will name the generated classes in __TypeId__. If those are called otherwise, map them on the Spring side.");
        }
    }

    private static Optional<String> queueOf(DocumentNode channel) {
        return channel.at("bindings", "amqp", "queue", "name").text();
    }

    private void route(DocumentNode entry) {
        String message = text(entry, "message");
        String kind = text(entry, "kind");
        String exchange = text(entry, "exchange");
        String pattern = text(entry, "pattern");
        String id = text(entry, "id");
        DocumentNode send = claim("send", message, operation -> isOf(operation, id))
                .orElseThrow(() -> entry.unreadable("has no send operation. Export the document again."));
        DocumentNode channel = send.at("channel");
        PayloadType payload = payload(message, entry);
        Optional<String> key = exchange.isEmpty() ? Optional.of(pattern) : key(pattern, channel, payload);
        if (key.isEmpty()) {
            remarks.inexpressible(
                    channel.child("parameters"),
                    "has one that no plain field or header of the generated type fills.",
                    "the route is left out");
            return;
        }
        List<DocumentNode> receivers = entry.at("receivers").children();
        RoutePlan route = new RoutePlan(
                kind.equals("rpc")
                        ? Kind.RPC
                        : kind.equals("event")
                                ? Kind.EVENT
                                : receivers.isEmpty() ? Kind.EXTERNAL_COMMAND : Kind.COMMAND,
                Wording.of(id, send),
                exchange,
                key.get(),
                payload);
        route.allowsUnrouted = !send.at("bindings", "amqp", "mandatory").json().asBoolean(true);
        route.longestDelay = ExportedFlow.longestDelay(send);
        route.partitionKey = send.child(AsyncApiExporter.PARTITION_KEY_LOCATION)
                .text()
                .flatMap(location -> RoutingKeys.componentAt(location, payload));
        if (route.partitionKey.isEmpty() && send.child(PARTITION_KEY).exists()) {
            remarks.inexpressible(
                    send.child(PARTITION_KEY),
                    "is no plain field or header of the generated type.",
                    "the route is not partitioned");
        }
        route.via = channel.at("bindings", "amqp", "exchange", "name").text().filter(first -> !first.equals(exchange));
        route.via.ifPresent(
                bridge -> plan.bindings.removeIf(binding -> binding.exchange().equals(bridge)
                        && binding.destination().equals(exchange)
                        && binding.key().equals(pattern)));
        for (DocumentNode receiver : receivers) {
            receiver(route, receiver, message);
        }
        if (route.kind == Kind.RPC) {
            route.reply = Optional.of(payload(text(entry.at("replies"), Manifest.RouteEntry.REPLY), entry));
            route.errors = types.errors(
                    entry.at("replies").children().stream()
                            .filter(reply -> !reply.key().equals(Manifest.RouteEntry.REPLY))
                            .map(reply -> message(reply.json().asText(), reply))
                            .toList(),
                    JavaNames.type(id) + "Error");
        }
        plan.add(route);
    }

    private static boolean isOf(DocumentNode send, String id) {
        return send.key().matches(Pattern.quote("send." + id.replaceAll("[^\\w.-]", "_")) + "(_\\d+)?");
    }

    /** The address has the parameters, and the pattern has each other word as it really is. */
    private static Optional<String> key(String pattern, DocumentNode channel, PayloadType payload) {
        List<String> address = RoutingKeys.words(text(channel, "address")).toList();
        List<String> words = RoutingKeys.words(pattern).toList();
        if (address.size() != words.size()) {
            throw channel.child("address").unreadable("differs from the manifest. Export the document again.");
        }
        return RoutingKeys.template(
                IntStream.range(0, words.size())
                        .mapToObj(index -> (words.get(index).equals("*") ? address : words).get(index))
                        .collect(Collectors.joining(".")),
                channel,
                payload);
    }

    private void receiver(RoutePlan route, DocumentNode receiver, String message) {
        String queue = text(receiver, "queue");
        List<BindingEntry> bindings = receiver.at("bindings").children().stream()
                .map(ExportedDeclarations::binding)
                .toList();
        Optional<DocumentNode> receive = claim(
                "receive",
                message,
                operation -> queueOf(operation.at("channel")).equals(Optional.of(queue)));
        if (receive.isEmpty()) {
            // The subscription is another event's, whose type is sealed over this one's.
            route.received = true;
            return;
        }
        bindings.forEach(plan.bindings::remove);
        if (route.kind != Kind.EVENT) {
            route.queue = queue;
            return;
        }
        if (bindings.isEmpty()) {
            throw receiver.unreadable("has no binding. Export the document again.");
        }
        BindingEntry first = bindings.get(0);
        String name = receive.get().key().replaceFirst("^receive\\.", "");
        route.subscribers.add(new Subscriber(
                Wording.of(name, receive.get()),
                queue,
                first.key(),
                first.arguments(),
                Optional.of(first.destination()).filter(bridge -> bindings.size() > 1)));
    }

    private Optional<DocumentNode> claim(String action, String message, Predicate<DocumentNode> wanted) {
        List<DocumentNode> open = operations.getOrDefault(List.of(action, message), new ArrayList<>());
        Optional<DocumentNode> found = open.stream().filter(wanted).findFirst();
        found.ifPresent(open::remove);
        return found;
    }

    private PayloadType payload(String message, DocumentNode user) {
        return types.of(List.of(message(message, user)), message, user);
    }

    private MessageSchema message(String name, DocumentNode user) {
        DocumentNode message = document.at("components", "messages", name);
        if (!message.exists()) {
            throw user.unreadable("names a message that is not there. Export the document again.");
        }
        return MessageSchema.of(message, name, document);
    }
}
