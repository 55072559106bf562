package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.AcceptedQueues;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the queues and exchanges that are missing, or that were declared with other settings. */
final class DeclarationDrift {
    private final Topology topology;
    private final CurlCommands commands;

    DeclarationDrift(Topology topology, CurlCommands commands) {
        this.topology = topology;
        this.commands = commands;
    }

    Optional<DriftFinding> of(Exchange exchange, @Nullable JsonNode found) {
        String name = exchange.name();
        if (found == null) {
            return Optional.of(missing(DriftFinding.EXCHANGE, name, exchange.isExisting(), commands.declare(exchange)));
        }
        List<String> differences = new ArrayList<>();
        if (!ExchangeTypes.isUnknown(exchange)) {
            compare("its type", exchange.type(), found.path("type").asText(), differences);
        }
        if (!exchange.isExisting()) {
            compare("durable", exchange.isDurable(), found.path("durable").asBoolean(), differences);
            compare(
                    "auto-delete",
                    exchange.isAutoDelete(),
                    found.path("auto_delete").asBoolean(),
                    differences);
            compare("internal", exchange.isInternal(), found.path("internal").asBoolean(), differences);
            compare(
                    ArgumentTables.comparable(ArgumentTables.json(exchange.arguments())),
                    ArgumentTables.comparable(found.path("arguments")),
                    differences);
        }
        if (differences.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(different(
                DriftFinding.EXCHANGE,
                name,
                differences,
                "removes other teams' bindings too",
                commands.delete(exchange) + " && " + commands.declare(exchange),
                binding -> binding.exchange().name().equals(name)
                        || binding.toExchange()
                                .filter(to -> to.name().equals(name))
                                .isPresent()));
    }

    Optional<DriftFinding> of(Queue queue, @Nullable JsonNode found) {
        String name = queue.name();
        if (found == null) {
            return Optional.of(missing(DriftFinding.QUEUE, name, queue.isExisting(), commands.declare(queue)));
        }
        if (queue.isExisting()) {
            return Optional.empty();
        }
        List<String> differences = new ArrayList<>();
        compare("its type", queue.type(), found.path("type").asText(), differences);
        compare("durable", queue.isDurable(), found.path("durable").asBoolean(), differences);
        compare("auto-delete", queue.isAutoDelete(), found.path("auto_delete").asBoolean(), differences);
        compare("exclusive", false, found.path("exclusive").asBoolean(), differences);
        Map<String, JsonNode> onBroker = queueArguments(found.path("arguments"));
        if (AcceptedQueues.arguments(topology, queue).stream()
                .noneMatch(accepted ->
                        queueArguments(ArgumentTables.json(accepted)).equals(onBroker))) {
            compare(queueArguments(ArgumentTables.json(queue.arguments())), onBroker, differences);
        }
        if (differences.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(different(
                DriftFinding.QUEUE,
                name,
                differences,
                "discards its messages, so move them first",
                commands.delete(queue) + " && " + commands.declare(queue),
                binding ->
                        binding.toQueue().filter(to -> to.name().equals(name)).isPresent()));
    }

    private static Map<String, JsonNode> queueArguments(JsonNode table) {
        Map<String, JsonNode> arguments = ArgumentTables.comparable(table);
        arguments.remove(Arguments.QUEUE_TYPE);
        return arguments;
    }

    private static DriftFinding missing(String resource, String name, boolean existing, String remedy) {
        String description = "The " + resource + " \"" + name + "\" does not exist."
                + (existing ? " The contract leaves it to someone else to declare, so ask its owner first." : "");
        return new DriftFinding("missing", resource, name, description, remedy);
    }

    private DriftFinding different(
            String resource,
            String name,
            List<String> differences,
            String cost,
            String replace,
            Predicate<Binding> lost) {
        return new DriftFinding(
                "different",
                resource,
                name,
                "The " + resource + " \"" + name + "\" differs: " + String.join("; ", differences)
                        + ". Change the contract, or replace the " + resource + ", which " + cost + ".",
                Stream.concat(
                                Stream.of(replace),
                                topology.bindings().stream().filter(lost).map(commands::bind))
                        .collect(Collectors.joining(" && ")));
    }

    private static void compare(Map<String, JsonNode> wanted, Map<String, JsonNode> found, List<String> differences) {
        Set<String> names = new TreeSet<>(wanted.keySet());
        names.addAll(found.keySet());
        names.forEach(name -> compare(name, wanted.get(name), found.get(name), differences));
    }

    private static void compare(
            String setting, @Nullable Object wanted, @Nullable Object found, List<String> differences) {
        if (!Objects.equals(wanted, found)) {
            differences.add(setting + " is " + Objects.toString(found, "not set") + " on the broker and "
                    + Objects.toString(wanted, "not set") + " in the contract");
        }
    }
}
