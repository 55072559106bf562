package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.UnreadableDocument;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The parts of the contract to write. A part names the exchanges and queues that it uses, and those are kept here. For one thread. */
final class ContractPlan {
    /** All of a class's fields are set by one method, whose size is limited. */
    private static final int MAX_PARTS = 1_000;

    final Map<String, Exchange> exchanges = new LinkedHashMap<>();
    final Map<String, Queue> queues = new LinkedHashMap<>();
    /** By the name of the queue that replaces each. */
    final Map<String, Queue> replaced = new LinkedHashMap<>();

    final Set<BindingEntry> bindings = new LinkedHashSet<>();
    final List<RoutePlan> routes = new ArrayList<>();
    boolean typeScript;
    boolean springAmqp;

    private final DocumentNode document;
    private final boolean existing;

    ContractPlan(DocumentNode document, boolean existing) {
        this.document = document;
        this.existing = existing;
    }

    /** Whether the user said that someone else declares what the document names. */
    boolean leavesDeclaringToOthers() {
        return existing;
    }

    Exchange exchange(String name) {
        return Optional.ofNullable(exchanges.get(name))
                .or(() -> builtIn(name))
                .orElseThrow(() -> unknown("exchange", name));
    }

    Queue queue(String name) {
        return Optional.ofNullable(queues.get(name)).orElseThrow(() -> unknown("queue", name));
    }

    private UnreadableDocument unknown(String kind, String name) {
        return document.unreadable("uses the " + kind + " \"" + name + "\", and does not describe it.");
    }

    /** An exchange that every virtual host has. */
    static Optional<Exchange> builtIn(String name) {
        return Optional.of(name)
                .filter(given -> given.matches("amq\\.(direct|fanout|headers|match|topic|rabbitmq\\.\\w+)"))
                .map(given -> Exchange.ofType(
                        given,
                        given.startsWith("amq.rabbitmq.")
                                ? ExchangeTypes.TOPIC
                                : given.substring("amq.".length()).replace("match", ExchangeTypes.HEADERS)));
    }

    void add(RoutePlan route) {
        routes.add(route);
        requireRoomFor(routes.size());
    }

    void requireRoomFor(int parts) {
        if (parts > MAX_PARTS) {
            throw document.unreadable("has over " + MAX_PARTS + " parts, which is too many for one class. Split it.");
        }
    }
}
