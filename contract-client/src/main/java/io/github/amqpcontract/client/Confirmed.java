package io.github.amqpcontract.client;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.Text;

/** The broker has confirmed a message and, unless its event allows otherwise, routed it to a queue. */
public final class Confirmed {
    private final String messageId;
    private final String exchange;
    private final String routingKey;

    Confirmed(Encoded message) {
        this.messageId = message.messageId().orElse("");
        this.exchange = message.exchange();
        this.routingKey = message.routingKey();
    }

    public String messageId() {
        return messageId;
    }

    public String exchange() {
        return exchange;
    }

    /** The key with its placeholders filled. */
    public String routingKey() {
        return routingKey;
    }

    @Override
    public String toString() {
        return Text.printable("Confirmed[" + messageId + " to \"" + exchange + "\" as \"" + routingKey + "\"]");
    }
}
