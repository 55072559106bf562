package io.github.amqpcontract.routing;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Route;
import java.util.List;

/** The exchange and the keys with which a route's messages are published. */
public record RouteAddress(String exchange, String routingKey, List<String> pattern) {

    public static RouteAddress of(Route<?> route) {
        String key = route.routingKey();
        return new RouteAddress(
                route.exchange().name(),
                key,
                Topics.words(KeyTemplate.parse(key).pattern()));
    }

    /** On the default exchange a key is a queue's name, and has no placeholders. */
    public boolean matches(Encoded message) {
        String key = message.routingKey();
        return message.exchange().equals(exchange)
                && (key.equals(routingKey) || (!exchange.isEmpty() && Topics.matches(pattern, Topics.words(key))));
    }
}
