package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.Optional;

/**
 * A channel, with what its AMQP binding says.
 *
 * @param address absent if it is known only at run time
 * @param exchange the binding's exchange object, which may be absent
 * @param queue the binding's queue object, which may be absent
 */
record DocumentChannel(
        DocumentNode node,
        String id,
        Optional<String> address,
        boolean isQueue,
        DocumentNode exchange,
        DocumentNode queue) {
    static DocumentChannel of(DocumentNode written, DocumentNode document) {
        DocumentNode node = written.resolved();
        DocumentNode binding = node.at("bindings", "amqp");
        DocumentNode exchange = binding.at("exchange");
        DocumentNode queue = binding.at("queue");
        boolean versionTwo = document.child("asyncapi").json().asText().startsWith("2");
        boolean defaultExchange = exchange.child("name").text().equals(Optional.of(""))
                || exchange.child("type").json().asText().equals(ExchangeTypes.DEFAULT);
        boolean isQueue = defaultExchange
                || (!exchange.child("name").exists()
                        && (queue.exists()
                                || binding.child("is").json().asText().equals("queue")));
        Optional<String> address =
                versionTwo ? Optional.of(written.key()) : node.child("address").text();
        if (document.at("info", "x-generator").json().asText().equals("springwolf")) {
            // It writes a routing key behind the name of its exchange.
            String prefix = exchange.child("name").text().orElse("") + "_";
            address = address.map(given ->
                    prefix.length() > 1 && given.startsWith(prefix) ? given.substring(prefix.length()) : given);
        }
        if (address.orElse("").length() > 255) {
            throw node.unreadable("has an address of over 255 characters, which AMQP cannot carry.");
        }
        return new DocumentChannel(node, written.key(), address, isQueue, exchange, queue);
    }

    /** The queue that it is, or that it is bound to. */
    Optional<String> queueName() {
        return queue.child("name")
                .text()
                .filter(name -> !name.isEmpty())
                .or(() -> address.filter(name -> isQueue && !name.contains("{")));
    }

    boolean isExclusive() {
        return queue.child("exclusive").json().asBoolean();
    }

    /** A queue whose name each caller chooses, as one for replies is. */
    boolean isNameless() {
        return isQueue && queueName().isEmpty();
    }
}
