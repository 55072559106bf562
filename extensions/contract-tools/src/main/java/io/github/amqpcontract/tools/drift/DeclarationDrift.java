package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.topology.ExchangeEntry;
import io.github.amqpcontract.tools.topology.QueueEntry;
import io.github.amqpcontract.tools.topology.SettingDifference;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the queues and exchanges that are missing, or that were declared with other settings. */
final class DeclarationDrift {
    static final String CHANGE_A_QUEUE =
            "Make the contract say what the broker has. To change a queue, declare one with a new name"
                    + " that replaces() it, and run migrate.";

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
        List<String> differences = ExchangeEntry.listed(found).differences(ExchangeEntry.of(exchange)).stream()
                .filter(difference -> difference.setting().equals("type")
                        ? !ExchangeTypes.isUnknown(exchange)
                        : !exchange.isExisting())
                .map(DeclarationDrift::describe)
                .toList();
        return different(
                DriftFinding.EXCHANGE,
                name,
                differences,
                "Make the contract say what the broker has, or move its routes to an exchange with a new name.");
    }

    Optional<DriftFinding> of(Queue queue, @Nullable JsonNode found) {
        String name = queue.name();
        if (found == null) {
            return Optional.of(missing(DriftFinding.QUEUE, name, queue.isExisting(), commands.declare(queue)));
        }
        if (queue.isExisting()) {
            return Optional.empty();
        }
        List<String> differences = QueueEntry.listed(found).differences(queue, topology).stream()
                .map(DeclarationDrift::describe)
                .collect(Collectors.toCollection(ArrayList::new));
        if (found.path("exclusive").asBoolean()) {
            differences.add("it is exclusive to one connection");
        }
        return different(DriftFinding.QUEUE, name, differences, CHANGE_A_QUEUE);
    }

    private static DriftFinding missing(String resource, String name, boolean existing, String remedy) {
        String description = "The " + resource + " \"" + name + "\" does not exist."
                + (existing ? " The contract leaves it to someone else to declare, so ask its owner first." : "");
        return new DriftFinding("missing", resource, name, description, remedy);
    }

    /** No command is offered, since deleting a queue loses its messages, and deleting an exchange loses other teams' bindings. */
    private static Optional<DriftFinding> different(
            String resource, String name, List<String> differences, String advice) {
        String description =
                "The " + resource + " \"" + name + "\" differs: " + String.join("; ", differences) + ". " + advice;
        return differences.isEmpty()
                ? Optional.empty()
                : Optional.of(new DriftFinding("different", resource, name, description, DriftFinding.NO_COMMAND));
    }

    private static String describe(SettingDifference difference) {
        return difference.setting() + " is " + difference.first() + " on the broker and " + difference.second()
                + " in the contract";
    }
}
