package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.types.PayloadType;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a channel's address, with its parameters, into a routing key whose placeholders name components. */
final class RoutingKeys {
    private static final Pattern LOCATION = Pattern.compile("\\$message\\.(header|payload)#/([^/]+)");

    private RoutingKeys() {}

    static Stream<String> words(String key) {
        return Stream.of(key.split("\\.", -1));
    }

    static Optional<String> parameter(String word) {
        return word.matches("\\{[^{}]+}") ? Optional.of(word.substring(1, word.length() - 1)) : Optional.empty();
    }

    /** With {@code *} for each parameter. */
    static String pattern(String address) {
        return words(address)
                .map(word -> parameter(word).isPresent() ? "*" : word)
                .collect(Collectors.joining("."));
    }

    static boolean hasParameterInsideAWord(String address) {
        return words(address).anyMatch(word -> parameter(word).isEmpty() && word.contains("{"));
    }

    /** A key that the pattern matches, for an event that is only received. */
    static String sample(String pattern) {
        return words(pattern).map(word -> isWildcard(word) ? "any" : word).collect(Collectors.joining("."));
    }

    static boolean isWildcard(String word) {
        return word.equals("*") || word.equals("#");
    }

    /** Empty if the payload has no component for some parameter. */
    static Optional<String> template(String address, DocumentNode channel, PayloadType payload) {
        List<String> filled = new ArrayList<>();
        for (String word : words(address).toList()) {
            Optional<String> placed = parameter(word).isEmpty()
                    ? Optional.of(word)
                    : parameter(word)
                            .flatMap(name -> component(name, channel, payload))
                            .map(name -> "{" + name + "}");
            if (placed.isEmpty()) {
                return Optional.empty();
            }
            filled.add(placed.get());
        }
        return Optional.of(String.join(".", filled));
    }

    private static Optional<String> component(String parameter, DocumentNode channel, PayloadType payload) {
        Optional<String> location =
                channel.at("parameters", parameter, "location").text();
        if (location.isEmpty()) {
            return payload.keyComponent(false, parameter).or(() -> payload.keyComponent(true, parameter));
        }
        return componentAt(location.get(), payload);
    }

    static Optional<String> componentAt(String location, PayloadType payload) {
        Matcher parts = LOCATION.matcher(location);
        return parts.matches()
                ? payload.keyComponent(
                        parts.group(1).equals("header"),
                        parts.group(2).replace("~1", "/").replace("~0", "~"))
                : Optional.empty();
    }

    /** Whether a binding's key lets through some message of a route with this pattern. */
    static boolean overlap(Exchange exchange, String bindingKey, String routePattern) {
        if (!ExchangeTypes.isTopic(exchange)) {
            return !ExchangeTypes.routesByKey(exchange) || bindingKey.equals(routePattern);
        }
        List<String> shape = Topics.words(routePattern).stream()
                .map(word -> word.equals("*") ? Topics.ANY : word)
                .toList();
        return !Topics.narrow(shape, Topics.words(bindingKey)).isEmpty();
    }
}
