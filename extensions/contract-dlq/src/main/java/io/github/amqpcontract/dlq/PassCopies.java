package io.github.amqpcontract.dlq;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import java.util.Optional;
import java.util.UUID;

/** The copies that one pass publishes. Each is marked, so that the pass knows it when it comes round again. */
final class PassCopies {
    private static final String PASS = "x-amqp-contract-pass";
    private static final String ORIGINAL_KEY = "x-original-routing-key";
    private static final String ORIGINAL_EXCHANGE = "x-original-exchange";

    private final String queue;
    private final String mark = UUID.randomUUID().toString();

    PassCopies(String queue) {
        this.queue = queue;
    }

    /** The publisher would add an id. Adding it first means that the one a viewer sees is the one that stays. */
    static Encoded identified(Encoded message) {
        return message.messageId().isPresent()
                ? message
                : message.toBuilder().messageId(UUID.randomUUID().toString()).build();
    }

    boolean isOurs(Encoded message) {
        return mark.equals(message.headers().get(PASS));
    }

    Optional<Encoded> replay(DeadLetter letter) {
        return letter.replay().map(copy -> copy.toBuilder().header(PASS, mark).build());
    }

    /** The letter for the back of its own queue, still telling the same story. */
    Encoded kept(DeadLetter letter) {
        Encoded raw = letter.raw();
        Encoded.Builder copy = raw.toBuilder()
                .to("", queue)
                .header(PASS, mark)
                // The broker would route by these again.
                .removeHeader("CC")
                .removeHeader("BCC")
                // These describe the delivery, not the message.
                .removeHeader("x-delivery-count")
                .removeHeader("x-acquired-count");
        raw.userId().ifPresent(user -> copy.header("x-original-user-id", user));
        if (!raw.headers().containsKey(ORIGINAL_KEY) && letter.exchange().isEmpty()) {
            copy.header(ORIGINAL_KEY, letter.routingKey()).header(ORIGINAL_EXCHANGE, raw.exchange());
        }
        return copy.build();
    }

    /** A message that reaches no queue. Its confirm shows that copies may be published and are not blocked. */
    Encoded probe() {
        return Encoded.builder("", "amqp-contract.probe." + mark)
                .mandatory(false)
                .build();
    }
}
