package io.github.amqpcontract.cli.verify;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.routing.MessagePaths;
import io.github.amqpcontract.tools.diff.TopicPatterns;
import io.github.amqpcontract.wire.ExchangeTypes;

/** What a binding lets through, on the exchange types that RabbitMQ has of itself. */
final class BindingFilters {
    private BindingFilters() {}

    static boolean passes(Binding binding, Encoded message) {
        return binding.exchange().name().equals(message.exchange())
                && switch (binding.exchange().type()) {
                    case ExchangeTypes.TOPIC -> TopicPatterns.covers(binding.key(), message.routingKey());
                    case ExchangeTypes.DIRECT -> binding.key().equals(message.routingKey());
                    case ExchangeTypes.HEADERS -> MessagePaths.hasHeaders(binding.arguments(), message);
                    default -> true;
                };
    }

    /** True only if the wide binding lets through all that the narrow one does, on the wide one's exchange type. */
    static boolean includes(Binding wide, Binding narrow) {
        return wide.exchange().name().equals(narrow.exchange().name())
                && wide.exchange().type().equals(narrow.exchange().type())
                && switch (wide.exchange().type()) {
                    case ExchangeTypes.TOPIC -> TopicPatterns.covers(wide.key(), narrow.key());
                    case ExchangeTypes.DIRECT -> wide.key().equals(narrow.key());
                    case ExchangeTypes.HEADERS ->
                        wide.arguments().isEmpty() || wide.arguments().equals(narrow.arguments());
                    case ExchangeTypes.FANOUT -> true;
                    default -> false;
                };
    }
}
