package io.github.amqpcontract;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.wire.History;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A contract that passed its check: its parts, and all that is declared on the broker for them. Immutable. */
public final class Topology {
    private final Inventory inventory;
    private final Routing routing;
    private final boolean typeScript;
    private final List<Queue> queues;
    private final List<Binding> bindings;
    private final Map<String, List<Claim>> claims;

    Topology(Inventory inventory, Routing routing, boolean typeScript) {
        this.inventory = inventory;
        this.routing = routing;
        this.typeScript = typeScript;
        this.queues = inventory.queues().stream()
                .flatMap(queue -> Stream.concat(
                        Stream.of(BrokerQueues.declared(queue, typeScript)),
                        BrokerQueues.waitQueues(queue, typeScript)))
                .toList();
        this.bindings = Stream.concat(
                        inventory.bindings().stream(),
                        typeScript
                                ? Stream.empty()
                                : inventory.queues().stream().flatMap(routing::bindingsForCopies))
                .distinct()
                .toList();
        this.claims = inventory.sources().stream()
                .flatMap(source -> Claim.of(source).stream())
                .collect(Collectors.groupingBy(claim -> claim.source().queue().name()));
    }

    /** Whether its contract says {@link Contract#compatibleWithTypeScript()}. */
    public boolean isCompatibleWithTypeScript() {
        return typeScript;
    }

    public List<Exchange> exchanges() {
        return inventory.exchanges();
    }

    /** Every queue, dead-letter and wait queues included, each with all the arguments that the broker is told. */
    public List<Queue> queues() {
        return queues;
    }

    public List<Binding> bindings() {
        return bindings;
    }

    /** The events and commands, and the {@link Rpc#requests() requests} of each RPC. */
    public List<Route<?>> routes() {
        return inventory.routes();
    }

    /** The subscriptions and commands, and the {@link Rpc#requests() requests} of each RPC. */
    public List<Source<?>> sources() {
        return inventory.sources();
    }

    public List<Rpc<?, ?, ?>> rpcs() {
        return inventory.rpcs();
    }

    /** The field that holds a part, such as {@code Orders.BILL}, if one does. */
    public Optional<String> fieldName(Part part) {
        return Optional.ofNullable(inventory.fieldName(part));
    }

    /** The declarations that can lose messages. */
    public List<Problem> warnings() {
        return LossWarnings.of(inventory, routing, typeScript);
    }

    /** The queues in which this queue's dead letters end. */
    public List<Queue> deadLetterQueues(Queue queue) {
        return inventory.queues().stream()
                .filter(own -> queue != null && own.name().equals(queue.name()))
                .flatMap(own -> routing.deadLetterQueues(own).stream())
                .toList();
    }

    /**
     * The source that a message on this queue belongs to. A queue's only source gets everything; among several, the
     * exchange and key that the message was first published with decide. Empty if no source, or more than one, matches.
     */
    public Optional<Source<?>> sourceOf(String queue, Encoded message) {
        List<Claim> candidates = claims.get(queue);
        if (candidates == null || message == null) {
            return Optional.empty();
        }
        Source<?> first = candidates.get(0).source();
        if (first.equals(candidates.get(candidates.size() - 1).source())) {
            return Optional.of(first);
        }
        List<String> key = Topics.words(History.firstKey(message));
        Optional<String> exchange = History.firstExchange(message);
        List<Source<?>> byKey = matching(candidates, key, exchange);
        if (byKey.isEmpty() && exchange.isPresent() && !exchange.get().isEmpty()) {
            // It came through an exchange upstream of the source's: a sender's bridge, or one with an alternate.
            byKey = matching(
                    candidates.stream()
                            .filter(claim -> !claim.exchange().isDefault())
                            .toList(),
                    key,
                    isBoundDirectly(queue, exchange.get()) ? exchange : Optional.empty());
        }
        return byKey.size() == 1 ? Optional.of(byKey.get(0)) : Optional.empty();
    }

    private static List<Source<?>> matching(List<Claim> claims, List<String> key, Optional<String> exchange) {
        return claims.stream()
                .filter(claim -> exchange.map(claim.exchange().name()::equals).orElse(true))
                .filter(claim -> Topics.matches(claim.pattern(), key))
                .<Source<?>>map(Claim::source)
                .distinct()
                .toList();
    }

    private boolean isBoundDirectly(String queue, String exchange) {
        return bindings.stream()
                .anyMatch(binding -> binding.exchange().name().equals(exchange)
                        && binding.toQueue()
                                .filter(to -> to.name().equals(queue))
                                .isPresent());
    }
}
