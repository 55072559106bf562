package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.tools.generate.RoutePlan.Kind;
import io.github.amqpcontract.tools.generate.RoutePlan.Subscriber;
import io.github.amqpcontract.tools.generate.RoutePlan.Wording;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.tools.types.PayloadType;
import io.github.amqpcontract.tools.types.PayloadTypes;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what each queue of another tool's document handles, once the events that it sends are in the plan. */
final class ForeignSubscriptions {
    private final ContractPlan plan;
    private final PayloadTypes types;
    private final Remarks remarks;
    private final ForeignDeclarations declarations;
    private final List<RoutePlan> sent;

    ForeignSubscriptions(ContractPlan plan, PayloadTypes types, Remarks remarks, ForeignDeclarations declarations) {
        this.plan = plan;
        this.types = types;
        this.remarks = remarks;
        this.declarations = declarations;
        this.sent =
                plan.routes.stream().filter(route -> route.kind == Kind.EVENT).toList();
    }

    /** The routing keys of an operation on an exchange. There is at least one. */
    static List<String> addresses(DocumentOperation operation, Exchange exchange, Remarks remarks) {
        DocumentChannel channel = operation.channel();
        // Some tools make a channel of each exchange, and put the key in the operation's cc.
        Optional<String> address = channel.address()
                .filter(given -> !channel.exchange().child("name").text().equals(Optional.of(given))
                        && !channel.queueName().equals(Optional.of(given)));
        if (address.isPresent()) {
            if (!address.stream().toList().containsAll(operation.keys())) {
                remarks.note(
                        operation.node(),
                        "The channel's address is the routing key. The further keys under cc are not used.");
            }
            return List.of(address.get());
        }
        if (!operation.keys().isEmpty()) {
            return operation.keys();
        }
        String key = ExchangeTypes.routesByKey(exchange) ? channel.address().orElse(channel.id()) : "";
        if (!key.isEmpty()) {
            remarks.note(
                    operation.node(),
                    "It gives no routing key of its own, so the key is \"" + key
                            + "\". Put yours under bindings.amqp.cc.");
        }
        return List.of(key);
    }

    /** The operations are all that use this queue. */
    void add(String queue, List<DocumentOperation> operations) {
        List<DocumentOperation> direct = operations.stream()
                .filter(operation -> operation.channel().isQueue())
                .toList();
        for (DocumentOperation operation : operations) {
            if (!operation.channel().isQueue()) {
                String exchange = declarations.exchange(operation.channel());
                addresses(operation, plan.exchange(exchange), remarks)
                        .forEach(address -> subscribe(operation, queue, exchange, address));
            }
        }
        List<DocumentOperation> receivers =
                direct.stream().filter(operation -> !operation.sends()).toList();
        List<BindingEntry> bindings = plan.bindings.stream()
                .filter(binding -> binding.destinationType().equals("queue")
                        && binding.destination().equals(queue))
                .toList();
        boolean bound = !bindings.isEmpty() && !receivers.isEmpty();
        if (bound) {
            subscribeBound(receivers, bindings);
        }
        List<DocumentOperation> commands =
                direct.stream().filter(operation -> operation.sends() || !bound).toList();
        if (!commands.isEmpty()) {
            DocumentOperation first = commands.get(0);
            PayloadType payload = types.of(
                    commands.stream()
                            .flatMap(operation -> operation.messages().stream())
                            .toList(),
                    queue + " message",
                    first.channel().node());
            RoutePlan command = new RoutePlan(Kind.COMMAND, first.wording(), "", queue, payload);
            command.queue = queue;
            plan.add(command);
        }
    }

    /** The document binds the queue, and says apart from that who reads it. */
    private void subscribeBound(List<DocumentOperation> receivers, List<BindingEntry> bindings) {
        for (BindingEntry binding : bindings) {
            List<RoutePlan> events = reaching(binding.exchange(), binding.key());
            List<DocumentOperation> readers = receivers.stream()
                    .filter(receiver -> receivers.size() == 1
                            || events.stream().anyMatch(event -> types.haveOneShape(event.payload, payload(receiver))))
                    .toList();
            if (readers.isEmpty()) {
                remarks.inexpressible(
                        receivers.get(0).channel().node(),
                        "does not say which of its operations gets what is bound on \"" + binding.key() + "\".",
                        "that binding has no handler");
            } else {
                plan.bindings.remove(binding);
                // Where several could read it, they take the bindings in order.
                subscribe(
                        readers.get(Math.min(bindings.indexOf(binding), readers.size() - 1)),
                        binding.destination(),
                        binding.exchange(),
                        binding.key());
            }
        }
    }

    private PayloadType payload(DocumentOperation operation) {
        return types.of(operation.messages(), operation.channel().id(), operation.node());
    }

    /** The events that are sent to this exchange, or to one that is bound to it, and that the pattern lets through. */
    private List<RoutePlan> reaching(String exchange, String pattern) {
        return sent.stream()
                .filter(event -> RoutingKeys.overlap(plan.exchange(exchange), pattern, event.pattern()))
                .filter(event -> event.exchange.equals(exchange)
                        || plan.bindings.stream()
                                .anyMatch(bridge -> bridge.exchange().equals(event.exchange)
                                        && bridge.destinationType().equals("exchange")
                                        && bridge.destination().equals(exchange)
                                        && RoutingKeys.overlap(
                                                plan.exchange(event.exchange), bridge.key(), event.pattern())))
                .toList();
    }

    private void subscribe(DocumentOperation operation, String queue, String exchange, String address) {
        String pattern = RoutingKeys.pattern(address);
        PayloadType own = payload(operation);
        List<RoutePlan> events = reaching(exchange, pattern);
        List<PayloadType> payloads = new ArrayList<>();
        for (RoutePlan event : events) {
            event.received = true;
            if (payloads.stream().noneMatch(known -> types.areOneType(known, event.payload))) {
                payloads.add(event.payload);
            }
        }
        String name = operation.wording().name();
        Optional<PayloadType> payload = payloads.size() > 1
                ? types.family(payloads, name + " event").filter(unused -> areToldApartByKey(events))
                : payloads.stream().findFirst().or(() -> Optional.of(own));
        if (payload.isEmpty()) {
            events.forEach(event -> event.received = false);
            remarks.inexpressible(
                    operation.node(),
                    "receives events of several types that cannot be the cases of one sealed interface, each with keys of its own.",
                    ForeignRoutes.LEFT_OUT);
            return;
        }
        if (payloads.stream().anyMatch(type -> !types.haveOneShape(type, own))) {
            remarks.note(
                    operation.node(),
                    "Its schema differs from what is sent under \"" + pattern
                            + "\". A route has one type, so it reads the sender's.");
        }
        if (ExchangeTypes.isHeaders(plan.exchange(exchange))) {
            remarks.note(
                    operation.node(),
                    "It does not say which headers to match, so the queue gets every message. Add matchAll() or matchAny().");
        }
        RoutePlan event = events.stream()
                .filter(candidate -> payloads.size() == 1 && candidate.exchange.equals(exchange))
                .findFirst()
                .orElseGet(() -> received(operation, exchange, address, payload.get(), payloads.size() > 1));
        event.subscribers.add(new Subscriber(operation.wording(), queue, pattern, Map.of(), Optional.empty()));
    }

    private boolean areToldApartByKey(List<RoutePlan> events) {
        return events.stream()
                .allMatch(one -> events.stream()
                        .filter(other ->
                                other.exchange.equals(one.exchange) && !types.areOneType(one.payload, other.payload))
                        .noneMatch(other ->
                                RoutingKeys.overlap(Exchange.topic(one.exchange), one.pattern(), other.pattern())));
    }

    /** The event for what the document receives and does not send. */
    private RoutePlan received(
            DocumentOperation operation, String exchange, String address, PayloadType payload, boolean family) {
        boolean topic = ExchangeTypes.isTopic(plan.exchange(exchange));
        String filled = RoutingKeys.template(address, operation.channel().node(), payload)
                .orElseGet(() -> RoutingKeys.pattern(address));
        String key = topic ? RoutingKeys.sample(filled) : filled;
        if (!key.equals(filled)) {
            remarks.note(
                    operation.node(),
                    "Nothing says what fills \"" + address + "\", so its event has the key \"" + key
                            + "\". The subscription has the whole pattern.");
        }
        return plan.routes.stream()
                .filter(route -> route.exchange.equals(exchange)
                        && route.key.equals(key)
                        && types.areOneType(route.payload, payload))
                .findFirst()
                .orElseGet(() -> {
                    String name = operation.channel().isQueue()
                                    || operation.messages().size() != 1
                            ? operation.wording().name() + " event"
                            : operation.messages().get(0).name();
                    RoutePlan event = new RoutePlan(
                            Kind.EVENT, new Wording(name, Optional.empty(), Optional.empty()), exchange, key, payload);
                    event.family = family;
                    plan.add(event);
                    return event;
                });
    }
}
