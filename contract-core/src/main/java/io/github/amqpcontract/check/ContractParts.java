package io.github.amqpcontract.check;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.ExternalCommand;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.StateMachine;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every part of a contract, given or implied, with the label that errors call it by. Not changed once complete. */
public final class ContractParts {
    private final Map<Part, String> labels = new LinkedHashMap<>();
    private final Map<Part, String> fieldNames = new HashMap<>();
    private final Map<String, Part> byName = new HashMap<>();
    private final List<Problem> problems = new ArrayList<>();
    private final PartInternals internals;

    ContractParts(PartInternals internals) {
        this.internals = internals;
    }

    /** Adds the parts in a class's fields. */
    public void addFields(@Nullable Class<?> holder) {
        ContractFields.read(holder, this);
    }

    void add(String field, Part part) {
        labels.putIfAbsent(part, field);
        fieldNames.putIfAbsent(part, field);
    }

    public void addUnnamed(@Nullable Part part) {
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
        // A replaced queue may stand in a public field. It is no part, unless another part uses it.
        replacedQueues().forEach(labels::remove);
        new LinkedHashMap<>(labels).forEach(this::expand);
    }

    private List<Queue> replacedQueues() {
        return labels.keySet().stream()
                .flatMap(part -> queueOf(part).stream())
                .flatMap(queue -> queue.replaced().stream())
                .toList();
    }

    private static Optional<Queue> queueOf(Part part) {
        if (part instanceof Source<?> source) {
            return Optional.of(source.queue());
        }
        if (part instanceof Rpc<?, ?, ?> rpc) {
            return Optional.of(rpc.requests().queue());
        }
        if (part instanceof Binding binding) {
            return binding.toQueue();
        }
        return part instanceof Queue queue ? Optional.of(queue) : Optional.empty();
    }

    private void imply(Part part, String label) {
        if ((part instanceof Exchange exchange && ExchangeTypes.isMissing(exchange))
                || (part instanceof Queue queue && QueueTypes.isMissing(queue))) {
            problem(
                    label,
                    (part instanceof Queue ? "a queue" : "an exchange")
                            + " that it uses is null. Declare that above the field that uses it.");
        } else if (!(part instanceof Exchange nameless && ExchangeTypes.isDefault(nameless))
                && labels.putIfAbsent(part, label) == null) {
            expand(part, label);
        }
    }

    private void expand(Part part, String label) {
        if (part instanceof Exchange exchange) {
            requireOneDeclaration(exchange, label);
            exchange.alternate().ifPresent(alternate -> imply(alternate, label));
        } else if (part instanceof Queue queue) {
            requireOneDeclaration(queue, label);
            queue.deadLetterExchange()
                    .filter(exchange -> !ExchangeTypes.isUnknown(exchange))
                    .ifPresent(exchange -> imply(exchange, label));
            internals.ownDeadLetterBinding(queue).ifPresent(binding -> imply(binding, label));
        } else if (part instanceof Binding binding) {
            imply(binding.exchange(), label);
            binding.toQueue().ifPresent(queue -> imply(queue, label));
            binding.toExchange().ifPresent(exchange -> imply(exchange, label));
        } else if (part instanceof Event<?> event) {
            imply(event.exchange(), label);
        } else if (part instanceof ExternalCommand<?> command) {
            imply(command.exchange(), label);
            command.bridge().ifPresent(binding -> imply(binding, label));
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
        } else if (!(part instanceof StateMachine)) {
            labels.remove(part);
            problem(
                    label,
                    part.getClass().getName() + " is not one of the library's parts. Use Event, Command or Rpc.");
        }
    }

    /** Exchanges and queues describe themselves by kind and name, which is what must be unique. */
    private void requireOneDeclaration(Part part, String label) {
        Part first = byName.putIfAbsent(part.toString(), part);
        if (first != null && !first.equals(part)) {
            problem(
                    label,
                    part + " is declared two ways: here as (" + details(part) + "), and by " + label(first) + " as ("
                            + details(first) + "). Share one declaration.");
        }
    }

    private static String details(Part part) {
        return part instanceof Queue queue ? details(queue) : details((Exchange) part);
    }

    private static String details(Queue queue) {
        return queue.type() + (queue.isExisting() ? ", existing" : "") + (queue.isPerInstance() ? ", per instance" : "")
                + (queue.partitions().isEmpty() ? "" : ", " + queue.partitions().size() + " partitions")
                + (queue.isDurable() ? "" : ", transient") + (queue.isAutoDelete() ? ", auto-delete" : "")
                + (queue.arguments().isEmpty() ? "" : ", " + queue.arguments()) + ", retry " + queue.retry()
                + (queue.dropsPoison() ? ", drops poison" : "")
                + queue.deadLetterExchange()
                        .map(dlx -> ", dead letters to " + dlx)
                        .orElse("")
                + queue.deadLetterKey().map(key -> " as \"" + key + "\"").orElse("")
                + queue.replaced().map(old -> ", replaces " + old).orElse("");
    }

    private static String details(Exchange exchange) {
        return exchange.type()
                + (exchange.isExisting() ? ", existing" : "")
                + (exchange.isDurable() ? "" : ", transient")
                + (exchange.isAutoDelete() ? ", auto-delete" : "")
                + (exchange.isInternal() ? ", internal" : "")
                + (exchange.arguments().isEmpty() ? "" : ", " + exchange.arguments());
    }

    /** What a rule says of each of these parts, under the part's label. */
    <P extends Part> Stream<Problem> findings(Collection<P> some, Function<P, Collection<String>> rule) {
        return some.stream().flatMap(part -> rule.apply(part).stream().map(text -> Problem.of(label(part), text)));
    }

    String label(Part part) {
        return labels.getOrDefault(part, part.toString());
    }

    public @Nullable String fieldName(Part part) {
        return fieldNames.get(part);
    }

    List<Problem> problems() {
        return problems;
    }

    public List<Exchange> exchanges() {
        return all(Exchange.class);
    }

    public List<Queue> queues() {
        return all(Queue.class);
    }

    public List<Binding> bindings() {
        return all(Binding.class);
    }

    public List<StateMachine> workflows() {
        return all(StateMachine.class);
    }

    public List<Route<?>> routes() {
        return labels.keySet().stream()
                .filter(Route.class::isInstance)
                .<Route<?>>map(part -> (Route<?>) part)
                .toList();
    }

    /** A command that is here both with and without a bridge is one source. */
    public List<Source<?>> sources() {
        Map<Part, Source<?>> sources = new LinkedHashMap<>();
        for (Part part : labels.keySet()) {
            if (part instanceof Source<?> source) {
                sources.putIfAbsent(part instanceof Command<?> command ? internals.unbridged(command) : part, source);
            }
        }
        return List.copyOf(sources.values());
    }

    public List<Rpc<?, ?, ?>> rpcs() {
        return labels.keySet().stream()
                .filter(Rpc.class::isInstance)
                .<Rpc<?, ?, ?>>map(part -> (Rpc<?, ?, ?>) part)
                .toList();
    }

    private <P> List<P> all(Class<P> kind) {
        return labels.keySet().stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
