package io.github.amqpcontract;

import io.github.amqpcontract.ContractError.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every part of a contract, given or implied, with the label that errors call it by. Not changed once complete. */
final class Inventory {
    private final Map<Part, String> labels = new LinkedHashMap<>();
    private final Map<Part, String> fieldNames = new HashMap<>();
    private final Map<String, Part> byName = new HashMap<>();
    private final List<Problem> problems = new ArrayList<>();

    void add(String field, Part part) {
        labels.putIfAbsent(part, field);
        fieldNames.putIfAbsent(part, field);
    }

    void addUnnamed(@Nullable Part part) {
        if (part == null) {
            problem("Contract.of", "a part is null. Declare each part before the contract that lists it.");
        } else {
            labels.putIfAbsent(part, part.toString());
        }
    }

    void problem(String label, String message) {
        problems.add(Problem.of(label, message));
    }

    /** Adds what the given parts imply. An implied part takes the label of the first part that needs it. */
    void complete() {
        new LinkedHashMap<>(labels).forEach(this::expand);
    }

    private void imply(Part part, String label) {
        if ((part instanceof Exchange exchange && exchange.isMissing())
                || (part instanceof Queue queue && queue.isMissing())) {
            problem(
                    label,
                    (part instanceof Queue ? "a queue" : "an exchange")
                            + " that it uses is null. Declare that above the field that uses it.");
        } else if (!part.equals(Exchange.DEFAULT) && labels.putIfAbsent(part, label) == null) {
            expand(part, label);
        }
    }

    private void expand(Part part, String label) {
        if (part instanceof Exchange exchange) {
            claim(exchange, label);
            exchange.alternate().ifPresent(alternate -> imply(alternate, label));
        } else if (part instanceof Queue queue) {
            claim(queue, label);
            queue.deadLetterExchange().ifPresent(exchange -> imply(exchange, label));
            queue.ownDeadLetterBinding().ifPresent(binding -> imply(binding, label));
        } else if (part instanceof Binding binding) {
            imply(binding.exchange(), label);
            imply(binding.destination(), label);
        } else if (part instanceof Event<?> event) {
            imply(event.exchange(), label);
        } else if (part instanceof Subscription<?> || part instanceof Command<?>) {
            Source<?> source = (Source<?>) part;
            imply(source.route(), label);
            imply(source.queue(), label);
            source.bindings().forEach(binding -> imply(binding, label));
        } else if (part instanceof Rpc<?, ?, ?> rpc) {
            imply(rpc.requests(), label);
            if (fieldNames.containsKey(rpc)) {
                fieldNames.putIfAbsent(rpc.requests(), label);
            }
        } else {
            labels.remove(part);
            problem(
                    label,
                    part.getClass().getName() + " is not one of the library's parts. Use Event, Command or Rpc.");
        }
    }

    /** Exchanges and queues describe themselves by kind and name, which is what must be unique. */
    private void claim(Part part, String label) {
        Part first = byName.putIfAbsent(part.toString(), part);
        if (first != null && !first.equals(part)) {
            problem(
                    label,
                    part + " is declared two ways: here as (" + details(part) + "), and by " + label(first) + " as ("
                            + details(first) + "). Share one declaration.");
        }
    }

    private static String details(Part part) {
        return part instanceof Queue queue ? queue.details() : ((Exchange) part).details();
    }

    String label(Part part) {
        return labels.getOrDefault(part, part.toString());
    }

    @Nullable
    String fieldName(Part part) {
        return fieldNames.get(part);
    }

    List<Problem> problems() {
        return problems;
    }

    List<Exchange> exchanges() {
        return all(Exchange.class);
    }

    List<Queue> queues() {
        return all(Queue.class);
    }

    List<Binding> bindings() {
        return all(Binding.class);
    }

    List<Route<?>> routes() {
        return labels.keySet().stream()
                .filter(Route.class::isInstance)
                .<Route<?>>map(part -> (Route<?>) part)
                .toList();
    }

    /** A command that is here both with and without a bridge is one source. */
    List<Source<?>> sources() {
        Map<Part, Source<?>> sources = new LinkedHashMap<>();
        for (Part part : labels.keySet()) {
            if (part instanceof Source<?> source) {
                sources.putIfAbsent(part instanceof Command<?> command ? command.unbridged() : part, source);
            }
        }
        return List.copyOf(sources.values());
    }

    List<Rpc<?, ?, ?>> rpcs() {
        return labels.keySet().stream()
                .filter(Rpc.class::isInstance)
                .<Rpc<?, ?, ?>>map(part -> (Rpc<?, ?, ?>) part)
                .toList();
    }

    private <P> List<P> all(Class<P> kind) {
        return labels.keySet().stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
