package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.tools.generate.RoutePlan.Kind;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.tools.types.JavaNames;
import io.github.amqpcontract.tools.types.MessageSchema;
import io.github.amqpcontract.tools.types.PayloadType;
import io.github.amqpcontract.tools.types.PayloadTypes;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the events, commands and RPCs in a document that another tool or a person wrote. Used once. */
final class ForeignRoutes {
    static final String LEFT_OUT = "the operation is left out";

    private final DocumentNode document;
    private final ContractPlan plan;
    private final PayloadTypes types;
    private final Remarks remarks;
    private final ForeignDeclarations declarations;

    private ForeignRoutes(
            DocumentNode document, String className, ContractPlan plan, PayloadTypes types, Remarks remarks) {
        this.document = document;
        this.plan = plan;
        this.types = types;
        this.remarks = remarks;
        this.declarations = new ForeignDeclarations(plan, remarks, JavaNames.dashed(className));
    }

    static void read(DocumentNode document, String className, ContractPlan plan, PayloadTypes types, Remarks remarks) {
        new ForeignRoutes(document, className, plan, types, remarks).read();
    }

    private void read() {
        plan.requireRoomFor(Math.max(
                document.at("channels").json().size(),
                document.at("operations").json().size()));
        List<DocumentChannel> channels = document.at("channels").children().stream()
                .map(channel -> DocumentChannel.of(channel, document))
                .toList();
        if (channels.isEmpty()) {
            throw document.child("channels").unreadable("is missing or empty, so there is no contract to write.");
        }
        List<DocumentOperation> operations = new ArrayList<>(DocumentOperation.all(document, channels));
        noteNeighbours();
        List<DocumentNode> replyChannels = operations.stream()
                .map(operation -> operation.reply().at("channel"))
                .toList();
        channels.stream()
                .filter(channel -> replyChannels.stream().noneMatch(channel.node()::isSame))
                .forEach(declarations::add);
        for (DocumentChannel channel : channels) {
            if (channel.isExclusive()
                    && !channel.isNameless()
                    && operations.stream()
                            .noneMatch(operation -> operation.channel().equals(channel))) {
                remarks.note(channel.node(), "No operation uses this exclusive queue, so the contract leaves it out.");
            }
        }

        pairRequestWithReply(operations);
        operations.removeIf(this::isRefused);
        operations.stream()
                .filter(operation -> operation.reply().exists())
                .forEach(operation -> rpc(operation, operation.replies(document)));
        operations.removeIf(operation -> operation.reply().exists());
        operations.stream()
                .filter(operation -> operation.sends() && !operation.channel().isQueue())
                .forEach(operation -> events(operation, operations));

        Map<String, List<DocumentOperation>> byQueue = new LinkedHashMap<>();
        for (DocumentOperation operation : operations) {
            if (!operation.sends() || operation.channel().isQueue()) {
                byQueue.computeIfAbsent(declarations.queueFor(operation), unused -> new ArrayList<>())
                        .add(operation);
            }
        }
        ForeignSubscriptions subscriptions = new ForeignSubscriptions(plan, types, remarks, declarations);
        byQueue.forEach(subscriptions::add);
        declarations.settleFailures(plan.routes.stream()
                .flatMap(route -> Stream.concat(
                        Stream.of(route.queue), route.subscribers.stream().map(RoutePlan.Subscriber::queue)))
                .collect(Collectors.toSet()));
        if (plan.typeScript) {
            remarks.note(
                    document, "The TypeScript library wrote this document, so CONTRACT is compatibleWithTypeScript().");
        }
    }

    private void noteNeighbours() {
        plan.springAmqp = document.at("info", "x-generator").json().asText().equals("springwolf");
        if (plan.springAmqp) {
            remarks.note(
                    document.at("info"), "Springwolf wrote this document, so CONTRACT is compatibleWithSpringAmqp().");
        }
        List<DocumentNode> servers = document.at("servers").children();
        if (!servers.isEmpty()
                && servers.stream()
                        .noneMatch(
                                server -> server.at("protocol").json().asText().matches("amqps?"))) {
            remarks.note(
                    document.at("servers"),
                    "None of them speaks AMQP 0-9-1. The channels are read as RabbitMQ's all the same.");
        }
    }

    /** Before version 3 had {@code reply}, an RPC was a request on one queue and an answer on a queue without a name. */
    private void pairRequestWithReply(List<DocumentOperation> operations) {
        for (DocumentOperation answer : List.copyOf(operations)) {
            List<DocumentOperation> requests = operations.stream()
                    .filter(request -> request.sends() != answer.sends()
                            && request.isCorrelated()
                            && !request.reply().exists())
                    .filter(request ->
                            request.channel().isQueue() && !request.channel().isNameless())
                    .toList();
            if (answer.channel().isNameless() && answer.isCorrelated() && requests.size() == 1) {
                remarks.note(
                        answer.node(),
                        "It has a correlation id and a queue without a name, so it is the reply to "
                                + requests.get(0).node().place() + ".");
                rpc(requests.get(0), answer.messages());
                operations.removeAll(List.of(answer, requests.get(0)));
            }
        }
    }

    private boolean isRefused(DocumentOperation operation) {
        DocumentChannel channel = operation.channel();
        String why = "";
        if (operation.reply().exists() && !channel.isQueue()) {
            why =
                    "has a reply, and goes through an exchange. An RPC goes straight to its queue: give the channel a binding with is: queue.";
        } else if (channel.isNameless()) {
            why = "uses a queue whose name is known only at run time.";
        } else if (channel.isExclusive() && channel.isQueue()) {
            why = "goes straight to an exclusive queue, which belongs to one connection.";
        } else if (!channel.isQueue()
                && RoutingKeys.hasParameterInsideAWord(channel.address().orElse(""))) {
            why = "has a parameter inside a word of its address. In a routing key, one stands alone between dots.";
        } else if (operation.sends() && operation.keys().size() > 1) {
            why = "sends each message under several routing keys, and a route has one.";
        }
        if (!why.isEmpty()) {
            remarks.inexpressible(operation.node(), why, LEFT_OUT);
        }
        return !why.isEmpty();
    }

    private void rpc(DocumentOperation request, List<MessageSchema> replies) {
        String queue = declarations.queueFor(request);
        String name = request.wording().name();
        PayloadType payload = types.of(request.messages(), name + " request", request.node());
        // A document may have both the caller's operation and the server's.
        if (plan.routes.stream()
                .anyMatch(route -> route.kind == Kind.RPC
                        && route.queue.equals(queue)
                        && types.haveOneShape(route.payload, payload))) {
            return;
        }
        if (request.reply().at("channel", "address").exists()
                && !request.reply().at("address").exists()) {
            remarks.note(
                    request.reply(),
                    "The reply goes wherever the request's reply_to says, rather than to a fixed address.");
        }
        RoutePlan route = new RoutePlan(Kind.RPC, request.wording(), "", queue, payload);
        Map<Boolean, List<MessageSchema>> byError = replies.stream()
                .collect(Collectors.partitioningBy(reply -> reply.errorCode().isPresent()));
        route.queue = queue;
        route.reply = Optional.of(types.of(byError.getOrDefault(false, List.of()), name + " reply", request.node()));
        route.errors = types.errors(byError.getOrDefault(true, List.of()), JavaNames.type(name) + "Error");
        plan.add(route);
    }

    private List<String> addresses(DocumentOperation operation) {
        return ForeignSubscriptions.addresses(
                operation, plan.exchange(declarations.exchange(operation.channel())), remarks);
    }

    private boolean isOn(String exchange, DocumentOperation operation) {
        return !operation.channel().isQueue()
                && declarations.exchange(operation.channel()).equals(exchange);
    }

    /** Whether the operation gets what is sent to this address: by its own address, or by a binding of its queue. */
    private boolean receives(DocumentOperation operation, String exchange, String address) {
        if (operation.sends()) {
            return false;
        }
        Stream<String> patterns = isOn(exchange, operation)
                ? addresses(operation).stream().map(RoutingKeys::pattern)
                : plan.bindings.stream()
                        .filter(binding -> binding.exchange().equals(exchange) && binding.toQueue())
                        .filter(binding -> operation.channel().queueName().equals(Optional.of(binding.destination())))
                        .map(BindingEntry::key);
        return patterns.anyMatch(
                pattern -> RoutingKeys.overlap(plan.exchange(exchange), pattern, RoutingKeys.pattern(address)));
    }

    private void events(DocumentOperation send, List<DocumentOperation> all) {
        DocumentChannel channel = send.channel();
        String exchange = declarations.exchange(channel);
        String address = addresses(send).get(0);
        // Whoever receives several messages under one key needs one type for them. A sender can have a route for each.
        List<DocumentOperation> senders = all.stream()
                .filter(other -> other.sends()
                        && isOn(exchange, other)
                        && addresses(other).get(0).equals(address))
                .toList();
        boolean received = all.stream().anyMatch(other -> receives(other, exchange, address));
        List<List<MessageSchema>> groups = received
                ? List.of(senders.stream()
                        .flatMap(sender -> sender.messages().stream())
                        .toList())
                : send.messages().size() < 2
                        ? List.of(send.messages())
                        : send.messages().stream().map(List::of).toList();
        boolean shared = received
                && groups.get(0).stream()
                                .map(message -> message.node().place())
                                .distinct()
                                .count()
                        > send.messages().size();
        for (List<MessageSchema> messages : groups) {
            PayloadType payload = types.of(messages, channel.id(), send.node());
            Optional<String> key = RoutingKeys.template(address, channel.node(), payload);
            if (key.isEmpty()
                    || (ExchangeTypes.isTopic(plan.exchange(exchange))
                            && RoutingKeys.words(address).anyMatch(RoutingKeys::isWildcard))) {
                remarks.inexpressible(
                        send.node(),
                        "sends under \"" + address
                                + "\". Each word that varies must be a parameter, filled by a required plain field or header of the message: one of its name, or the one at its location.",
                        LEFT_OUT);
            } else if (plan.routes.stream()
                    .noneMatch(route -> route.exchange.equals(exchange)
                            && route.key.equals(key.get())
                            && types.areOneType(route.payload, payload))) {
                String name = shared
                        ? channel.id()
                        : groups.size() == 1
                                ? send.wording().name().replaceFirst("^(?:send|publish|emit)(?=[A-Z]\\w*[A-Z])", "")
                                : messages.get(0).name();
                plan.add(new RoutePlan(Kind.EVENT, send.wording().named(name), exchange, key.get(), payload));
            }
        }
    }
}
