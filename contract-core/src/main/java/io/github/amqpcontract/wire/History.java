package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import java.util.Optional;

/** Reads what earlier deliveries left in a message's headers. Any producer may have set them. */
public final class History {
    private History() {}

    /** The failed attempts so far. Anything but a positive number counts as none, and so does a dead letter's. */
    public static int retries(Encoded message) {
        int retries = count(message, Names.RETRY_COUNT);
        return retries == 0 || wasDeadLettered(message) ? 0 : retries;
    }

    /**
     * Whether this is a dead letter that someone else moved back with its headers unchanged, as a shovel does. Our own
     * copies drop both signs of that. A TypeScript worker's retry keeps them, and raises the count.
     */
    static boolean wasDeadLettered(Encoded delivery) {
        return count(delivery, Names.FAILED_ATTEMPTS) > count(delivery, Names.RETRY_COUNT)
                || deathOnThisQueue(delivery).isPresent();
    }

    /** Whether a dead letter says that it failed on a stream. */
    public static boolean failedOnStream(Encoded letter) {
        return letter.headers().containsKey(Names.FAILED_OFFSET);
    }

    public static int count(Encoded message, String header) {
        return message.headers().get(header) instanceof Number count
                ? (int) Math.max(0, Math.min(count.longValue(), Integer.MAX_VALUE - 1))
                : 0;
    }

    public static Optional<String> text(Encoded message, String header) {
        return message.headers().get(header) instanceof String text ? Optional.of(text) : Optional.empty();
    }

    /**
     * The key that a delivery was first published with. Copies come back through the default exchange; on a message
     * from any other, the header was only passed along.
     */
    public static String firstKey(Encoded delivery) {
        if (!delivery.exchange().isEmpty()) {
            return delivery.routingKey();
        }
        return deathBeforeAnyCopy(delivery)
                .flatMap(DeathRecord::routingKey)
                .or(() -> text(delivery, Names.ORIGINAL_KEY))
                .filter(Text::isShort)
                .orElse(delivery.routingKey());
    }

    /** The exchange that a delivery was first published to. A TypeScript worker's copy does not say. */
    public static Optional<String> firstExchange(Encoded delivery) {
        Optional<DeathRecord> death = deathBeforeAnyCopy(delivery);
        if (death.isPresent()) {
            return death.get()
                    .exchange()
                    .map(name -> DelayHeaders.exchangeBehind(delivery, name))
                    .filter(Text::isShort);
        }
        return delivery.exchange().isEmpty()
                        && text(delivery, Names.ORIGINAL_KEY).isPresent()
                ? text(delivery, Names.ORIGINAL_EXCHANGE).filter(Text::isShort)
                : Optional.of(DelayHeaders.exchangeBehind(delivery, delivery.exchange()));
    }

    /** The broker's record of dead-lettering the message from the queue that it has now been sent straight to. */
    private static Optional<DeathRecord> deathOnThisQueue(Encoded delivery) {
        if (!delivery.exchange().isEmpty()) {
            return Optional.empty();
        }
        return DeathRecord.of(delivery).stream()
                .filter(death ->
                        death.queue().filter(delivery.routingKey()::equals).isPresent())
                .findFirst();
    }

    /** Such a record, if it shows the message as its producer addressed it. */
    private static Optional<DeathRecord> deathBeforeAnyCopy(Encoded delivery) {
        return deathOnThisQueue(delivery)
                .filter(death -> !death.exchange().orElse("").isEmpty());
    }
}
