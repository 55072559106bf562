package io.github.amqpcontract.tools.diff;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.Manifest;
import io.github.amqpcontract.tools.document.Manifest.BindingEntry;
import io.github.amqpcontract.tools.document.Manifest.ExchangeEntry;
import io.github.amqpcontract.tools.document.Manifest.QueueEntry;
import io.github.amqpcontract.tools.document.ManifestEntries;
import io.github.amqpcontract.tools.document.Neighbours;
import io.github.amqpcontract.wire.AcceptedQueues;
import io.github.amqpcontract.wire.DelayNames;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares what two contracts declare, given a broker on which the old one's declarations exist. */
final class BrokerDiff {
    /** The arguments that RabbitMQ compares when something is declared again. It ignores a change to any other. */
    private static final Set<String> FROZEN = Set.of(
            "alternate-exchange",
            "x-dead-letter-exchange",
            "x-dead-letter-routing-key",
            "x-dead-letter-strategy",
            "x-delivery-limit",
            "x-expires",
            "x-initial-cluster-size",
            "x-max-age",
            "x-max-in-memory-bytes",
            "x-max-in-memory-length",
            "x-max-length",
            "x-max-length-bytes",
            "x-max-priority",
            "x-message-ttl",
            "x-overflow",
            "x-queue-leader-locator",
            "x-queue-master-locator",
            "x-queue-mode",
            "x-queue-type",
            "x-queue-version",
            "x-quorum-initial-group-size",
            "x-single-active-consumer",
            "x-stream-filter-size-bytes",
            "x-stream-max-segment-size-bytes");

    private static final List<String> DECLARERS = List.of("new producers", "new consumers");

    private final List<Finding> findings = new ArrayList<>();

    private final Neighbours before;
    private final Neighbours after;

    private BrokerDiff(Neighbours before, Neighbours after) {
        this.before = before;
        this.after = after;
    }

    static List<Finding> between(ExportedDocument oldDocument, ExportedDocument currentDocument, Topology topology) {
        Manifest old = oldDocument.manifest();
        Manifest current = currentDocument.manifest();
        BrokerDiff diff = new BrokerDiff(oldDocument.neighbours(), currentDocument.neighbours());
        for (ExchangeEntry was : old.exchanges()) {
            current.exchanges().stream()
                    .filter(now -> now.name().equals(was.name()))
                    .forEach(now -> diff.exchange(was, now));
        }
        for (QueueEntry was : old.queues()) {
            current.queues().stream()
                    .filter(now -> now.name().equals(was.name()))
                    .forEach(now -> diff.queue(was, now, isAccepted(was, topology)));
        }
        diff.bindings(old, current);
        return diff.findings;
    }

    private void exchange(ExchangeEntry was, ExchangeEntry now) {
        if (isLeftToItsOwner("exchange", was.name())) {
            return;
        }
        Declared exchange = new Declared("exchange", was.name());
        exchange.setting("type", was.type(), now.type());
        exchange.setting("durable", was.durable(), now.durable());
        exchange.setting("auto-delete", was.autoDelete(), now.autoDelete());
        exchange.setting("internal", was.internal(), now.internal());
        exchange.arguments(was.arguments(), now.arguments());
    }

    /** Whether the new contract starts on a queue with the old one's arguments, although it declares others. */
    private static boolean isAccepted(QueueEntry was, Topology topology) {
        return topology.queues().stream()
                .filter(queue -> queue.name().equals(was.name()))
                .flatMap(queue -> AcceptedQueues.arguments(topology, queue).stream())
                .anyMatch(accepted -> spell(ManifestEntries.table(accepted)).equals(spell(was.arguments())));
    }

    private void queue(QueueEntry was, QueueEntry now, boolean accepted) {
        if (isLeftToItsOwner("queue", was.name())) {
            return;
        }
        Declared queue = new Declared("queue", was.name());
        queue.setting("durable", was.durable(), now.durable());
        queue.setting("auto-delete", was.autoDelete(), now.autoDelete());
        if (!accepted) {
            queue.arguments(was.arguments(), now.arguments());
        }
    }

    /** Those of routes are compared with their routes, and so are delays, however a release lays them out. */
    private void bindings(Manifest old, Manifest current) {
        Set<String> accountedFor = Stream.concat(
                        current.bindings().stream(),
                        old.routes().stream()
                                .flatMap(route -> route.receivers().stream())
                                .flatMap(receiver -> receiver.bindings().stream()))
                .map(BrokerDiff::describe)
                .collect(Collectors.toSet());
        old.bindings().stream()
                .filter(binding -> !DelayNames.isPart(binding.exchange()))
                .map(BrokerDiff::describe)
                .filter(binding -> !accountedFor.contains(binding))
                .forEach(binding -> findings.add(new Finding(
                        false,
                        "binding-removed",
                        binding,
                        "is no longer declared, and stays on the broker until it is unbound",
                        List.of(),
                        List.of())));
    }

    /** What is never declared cannot be refused. Once it is declared again, the document cannot say what the broker has. */
    private boolean isLeftToItsOwner(String kind, String name) {
        if (before.isExisting(kind, name) && !after.isExisting(kind, name)) {
            findings.add(new Finding(
                    true,
                    kind + "-changed",
                    kind + " \"" + name + "\"",
                    "is no longer existing(), and the broker refuses to declare it unless its arguments there are the contract's",
                    DECLARERS,
                    List.of()));
        }
        return before.isExisting(kind, name) || after.isExisting(kind, name);
    }

    private static String describe(BindingEntry binding) {
        return "binding from exchange \"" + binding.exchange() + "\" to " + binding.destinationType() + " \""
                + binding.destination() + "\" on " + filter(binding);
    }

    /** What a binding lets through, the same however its document was reformatted. */
    static String filter(BindingEntry binding) {
        Map<String, String> arguments = spell(binding.arguments());
        return "\"" + binding.key() + "\"" + (arguments.isEmpty() ? "" : " " + arguments);
    }

    private static Map<String, String> spell(Map<String, JsonNode> arguments) {
        Map<String, String> spelled = new TreeMap<>();
        arguments.forEach((name, value) -> spelled.put(name, spell(value)));
        return spelled;
    }

    private static String spell(@Nullable JsonNode value) {
        if (value == null) {
            return "none";
        }
        return value.isNumber()
                ? BigDecimal.valueOf(value.asDouble()).stripTrailingZeros().toPlainString()
                : value.toString();
    }

    private final class Declared {
        private final String kind;
        private final String name;

        Declared(String kind, String name) {
            this.kind = kind;
            this.name = name;
        }

        void arguments(Map<String, JsonNode> was, Map<String, JsonNode> now) {
            Set<String> names = new TreeSet<>(was.keySet());
            names.addAll(now.keySet());
            for (String argument : names) {
                changed(FROZEN.contains(argument), argument, spell(was.get(argument)), spell(now.get(argument)));
            }
        }

        void setting(String setting, Object was, Object now) {
            changed(true, setting, was, now);
        }

        private void changed(boolean refused, String setting, Object was, Object now) {
            if (!was.equals(now)) {
                findings.add(new Finding(
                        refused,
                        kind + "-changed",
                        kind + " \"" + name + "\"",
                        setting + " changed from " + was + " to " + now + ", which the broker "
                                + (refused ? "refuses" : "ignores") + " while the " + kind + " exists",
                        refused ? DECLARERS : List.of(),
                        List.of()));
            }
        }
    }
}
