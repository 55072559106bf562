package io.github.amqpcontract.cli.verify;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a binding lets through, on the exchange types that RabbitMQ has of itself. */
final class BindingFilters {
    private static final String MATCH = "x-match";

    private BindingFilters() {}

    static boolean passes(Binding binding, Encoded message) {
        return binding.exchange().name().equals(message.exchange())
                && switch (binding.exchange().type()) {
                    case ExchangeTypes.TOPIC -> covers(binding.key(), message.routingKey());
                    case ExchangeTypes.DIRECT -> binding.key().equals(message.routingKey());
                    case ExchangeTypes.HEADERS -> hasHeaders(binding.arguments(), message);
                    default -> true;
                };
    }

    /** True only if the wide binding lets through all that the narrow one does, on the wide one's exchange type. */
    static boolean includes(Binding wide, Binding narrow) {
        return wide.exchange().name().equals(narrow.exchange().name())
                && wide.exchange().type().equals(narrow.exchange().type())
                && switch (wide.exchange().type()) {
                    case ExchangeTypes.TOPIC -> covers(wide.key(), narrow.key());
                    case ExchangeTypes.DIRECT -> wide.key().equals(narrow.key());
                    case ExchangeTypes.HEADERS ->
                        wide.arguments().isEmpty() || wide.arguments().equals(narrow.arguments());
                    case ExchangeTypes.FANOUT -> true;
                    default -> false;
                };
    }

    /** Whether a topic pattern matches a key, or every key that another pattern matches. */
    static boolean covers(String pattern, String other) {
        List<String> words = words(other);
        // Which beginnings of the other the pattern's words so far can stand for.
        boolean[] reached = new boolean[words.size() + 1];
        reached[0] = true;
        for (String word : words(pattern)) {
            boolean[] next = new boolean[reached.length];
            for (int i = 0; i < next.length; i++) {
                next[i] = word.equals("#")
                        ? reached[i] || (i > 0 && next[i - 1])
                        : i > 0
                                && reached[i - 1]
                                && (word.equals("*") ? !words.get(i - 1).equals("#") : word.equals(words.get(i - 1)));
            }
            reached = next;
        }
        return reached[words.size()];
    }

    private static List<String> words(String key) {
        return key.isEmpty() ? List.of() : List.of(key.split("\\.", -1));
    }

    private static boolean hasHeaders(Map<String, Object> filter, Encoded message) {
        String mode = String.valueOf(filter.getOrDefault(MATCH, "all"));
        Stream<Boolean> matches = filter.entrySet().stream()
                .filter(header -> !header.getKey().equals(MATCH)
                        && (mode.endsWith("-with-x") || !header.getKey().startsWith("x-")))
                .map(header -> header.getValue()
                        .toString()
                        .equals(String.valueOf(message.headers().get(header.getKey()))));
        return mode.startsWith("any")
                ? matches.anyMatch(Boolean::booleanValue)
                : matches.allMatch(Boolean::booleanValue);
    }
}
