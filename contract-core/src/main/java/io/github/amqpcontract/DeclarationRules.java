package io.github.amqpcontract;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.Text;
import io.vavr.collection.List;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;

/** The mistakes that show in one part by itself. */
final class DeclarationRules {
    private static final Map<String, String> BUILT_IN_EXCHANGES = Map.of(
            "amq.direct", Exchange.DIRECT,
            "amq.topic", Exchange.TOPIC,
            "amq.fanout", Exchange.FANOUT,
            "amq.headers", Exchange.HEADERS,
            "amq.match", Exchange.HEADERS);

    private DeclarationRules() {}

    static List<Problem> problems(Inventory inventory) {
        return each(inventory, inventory.exchanges(), DeclarationRules::exchange)
                .appendAll(each(inventory, inventory.queues(), queue -> queue(queue, inventory)))
                .appendAll(each(inventory, inventory.routes(), DeclarationRules::route))
                .appendAll(each(inventory, inventory.bindings(), DeclarationRules::binding))
                .appendAll(each(inventory, inventory.rpcs(), Rpc::problems));
    }

    static <P extends Part> List<Problem> each(
            Inventory inventory, Collection<P> parts, Function<P, Collection<String>> rule) {
        return List.ofAll(parts)
                .flatMap(part -> List.ofAll(rule.apply(part)).map(text -> Problem.of(inventory.label(part), text)));
    }

    private static Collection<String> exchange(Exchange exchange) {
        Collection<String> problems = new ArrayList<>();
        if (!exchange.type().equals(BUILT_IN_EXCHANGES.get(exchange.name()))) {
            name(exchange, exchange.name(), problems);
        }
        arguments(exchange, exchange.arguments(), problems);
        return problems;
    }

    private static Collection<String> queue(Queue queue, Inventory inventory) {
        Collection<String> problems = new ArrayList<>();
        name(queue, queue.name(), problems);
        arguments(queue, queue.arguments(), problems);
        QueueRules.problems(queue).forEach(problem -> problems.add(queue + ": " + problem));
        for (String waitQueue : queue.waitQueueNames()) {
            if (!Text.isShort(waitQueue)) {
                problems.add(queue + " makes a wait queue's name longer than 255 bytes. Shorten it.");
            } else if (inventory.queues().stream()
                    .anyMatch(other -> other.name().equals(waitQueue))) {
                problems.add("queue \"" + waitQueue + "\" is declared two ways: as a wait queue of " + queue
                        + ", and by hand. Rename yours.");
            }
        }
        return problems;
    }

    private static Collection<String> route(Route<?> route) {
        Collection<String> problems = new ArrayList<>(route.schema().problems());
        if (route.exchange().isDefault()) {
            return problems;
        }
        KeyTemplate key = Routing.key(route);
        problems.addAll(key.problems(route.schema(), route.exchange()));
        if (!Text.isShort(key.pattern())) {
            problems.add("its routing key is longer than 255 bytes. Shorten it.");
        }
        if (route.exchange().isInternal()) {
            problems.add(route.exchange() + " is internal, so nothing can be published to it. Use another exchange.");
        }
        return problems;
    }

    private static Collection<String> binding(Binding binding) {
        Collection<String> problems = new ArrayList<>();
        if (binding.exchange().isDefault()
                || binding.toExchange().filter(Exchange::isDefault).isPresent()) {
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
            } else if (!binding.exchange().isTopic() && wildcard) {
                problems.add(key + "has a wildcard, but direct " + binding.exchange()
                        + " matches keys exactly. Bind one exact key, or use a topic exchange.");
            } else if (binding.exchange().isTopic() && !wildcard && (word.contains("*") || word.contains("#"))) {
                problems.add(key + "has a wildcard inside the word \"" + word + "\". Put * or # alone between dots.");
            }
        }
        boolean headers = binding.exchange().type().equals(Exchange.HEADERS);
        Object match = binding.arguments().get("x-match");
        if (match != null && !headers) {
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
