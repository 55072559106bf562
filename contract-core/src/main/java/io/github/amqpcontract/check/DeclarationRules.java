package io.github.amqpcontract.check;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The mistakes that show in one part by itself. */
final class DeclarationRules {
    private static final Map<String, String> BUILT_IN_EXCHANGES = Map.of(
            "amq.direct", ExchangeTypes.DIRECT,
            "amq.topic", ExchangeTypes.TOPIC,
            "amq.fanout", ExchangeTypes.FANOUT,
            "amq.headers", ExchangeTypes.HEADERS,
            "amq.match", ExchangeTypes.HEADERS);

    private final PartInternals internals;
    private final Set<String> queueNames;

    private DeclarationRules(ContractParts parts, PartInternals internals) {
        this.internals = internals;
        this.queueNames = parts.queues().stream().map(Queue::name).collect(Collectors.toSet());
    }

    static List<Problem> problems(ContractParts parts, PartInternals internals) {
        DeclarationRules rules = new DeclarationRules(parts, internals);
        MessageRules messages = new MessageRules(internals);
        return Stream.of(
                        parts.findings(parts.exchanges(), DeclarationRules::exchange),
                        parts.findings(parts.queues(), rules::queue),
                        parts.findings(parts.routes(), messages::route),
                        parts.findings(parts.routes(), route -> rules.nullKey(route, route.exchange())),
                        parts.findings(parts.bindings(), DeclarationRules::binding),
                        parts.findings(parts.bindings(), binding -> rules.nullKey(binding, binding.exchange())),
                        parts.findings(parts.rpcs(), messages::rpc))
                .flatMap(Function.identity())
                .toList();
    }

    private static Collection<String> exchange(Exchange exchange) {
        Collection<String> problems = new ArrayList<>();
        boolean brokersOwn = exchange.type().equals(BUILT_IN_EXCHANGES.get(exchange.name()))
                || (exchange.isExisting() && exchange.name().startsWith("amq."));
        if (!brokersOwn) {
            name(exchange, exchange.name(), problems);
        }
        if (exchange.type().isBlank()
                || !Text.isShort(exchange.type())
                || ExchangeTypes.isDefault(exchange)
                || ExchangeTypes.isUnknown(exchange)) {
            problems.add(
                    exchange + " has the type \"" + exchange.type() + "\". Give the one that its plugin documents.");
        }
        arguments(exchange, exchange.arguments(), problems);
        return problems;
    }

    private Collection<String> queue(Queue queue) {
        Collection<String> problems = new ArrayList<>();
        name(queue, queue.name(), problems);
        arguments(queue, queue.arguments(), problems);
        internals.problems(queue.retry()).forEach(problem -> problems.add(queue + ": " + problem));
        QueueRules.problems(queue).forEach(problem -> problems.add(queue + ": " + problem));
        for (String waitQueue : queue.waitQueueNames()) {
            if (!Text.isShort(waitQueue)) {
                problems.add(queue + " makes a wait queue's name longer than 255 bytes. Shorten it.");
            } else if (queueNames.contains(waitQueue)) {
                problems.add("queue \"" + waitQueue + "\" is declared two ways: as a wait queue of " + queue
                        + ", and by hand. Rename yours.");
            }
        }
        return problems;
    }

    /** It is most often a constant that is declared below its use. Taken for the empty key, it would route by that. */
    private Collection<String> nullKey(Part part, Exchange exchange) {
        return internals.hasNullKey(part) && (ExchangeTypes.routesByKey(exchange) || ExchangeTypes.isPlugin(exchange))
                ? List.of(part + " was given null for its key. Give it one, or write \"\".")
                : List.of();
    }

    private static Collection<String> binding(Binding binding) {
        Collection<String> problems = new ArrayList<>();
        if (ExchangeTypes.isDefault(binding.exchange())
                || binding.toExchange().filter(ExchangeTypes::isDefault).isPresent()) {
            problems.add("the default exchange cannot be bound. Give the command an exchange of its own.");
        }
        String key = "binding key \"" + binding.key() + "\" ";
        if (!Text.isShort(binding.key())) {
            problems.add(key + "is longer than 255 bytes. Shorten it.");
        }
        for (String word : Topics.words(binding.key())) {
            boolean wildcard = word.equals("*") || word.equals("#");
            if (word.contains("{") || word.contains("}")) {
                problems.add(key + "has a placeholder, which only a route's key can have. Use * or a value.");
            } else if (binding.exchange().type().equals(ExchangeTypes.DIRECT) && wildcard) {
                problems.add(key + "has a wildcard, but direct " + binding.exchange()
                        + " matches keys exactly. Bind one exact key, or use a topic exchange.");
            } else if (ExchangeTypes.isTopic(binding.exchange())
                    && !wildcard
                    && (word.contains("*") || word.contains("#"))) {
                problems.add(key + "has a wildcard inside the word \"" + word + "\". Put * or # alone between dots.");
            }
        }
        boolean headers = ExchangeTypes.isHeaders(binding.exchange());
        Object match = binding.arguments().get("x-match");
        if (match != null && !headers && !ExchangeTypes.isPlugin(binding.exchange())) {
            problems.add("it matches headers, but " + binding.exchange() + " does not. Use Exchange.headers().");
        } else if (match != null && !match.toString().matches("(all|any)(-with-x)?")) {
            problems.add("x-match is \"" + match + "\". Use all, any, all-with-x or any-with-x.");
        }
        arguments(binding, binding.arguments(), problems);
        return problems;
    }

    private static void name(Part part, String name, Collection<String> problems) {
        if (name.isBlank()) {
            problems.add(part + " has no name. Give it one.");
        } else if (!Text.isShort(name)) {
            problems.add(part + " has a name longer than 255 bytes. Shorten it.");
        } else if (name.startsWith("amq.")) {
            problems.add(part + " starts with \"amq.\", which the broker reserves. Rename it.");
        } else if (name.chars().anyMatch(Character::isISOControl)) {
            problems.add(part + " has a control character in its name. Remove it.");
        }
    }

    private static void arguments(Part part, Map<String, Object> arguments, Collection<String> problems) {
        arguments.forEach((name, value) -> {
            Encoded carrier = Encoded.builder("", "").header("value", value).build();
            if (name.isEmpty() || !Text.isShort(name)) {
                problems.add(part + " has an argument whose name is empty or longer than 255 bytes. Rename it.");
            } else if (value == Arguments.Missing.VALUE) {
                problems.add(part + " has null for the argument " + name + ". Give it a value, or leave it out.");
            } else if (!Sendable.issues(carrier, Limits.defaults()).isEmpty()) {
                problems.add(part + " has a value for the argument " + name + " that AMQP cannot carry ("
                        + value.getClass().getSimpleName() + "). Use text, a number, a boolean, a list or a map.");
            }
        });
    }
}
