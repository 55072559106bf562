package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One entry of the {@code x-death} header, which the broker adds when it dead-letters a message. */
public record DeathRecord(Map<?, ?> table) {
    /** The latest first. Any producer may have set the header, so what is not a table is skipped. */
    public static List<DeathRecord> of(Encoded message) {
        return message.headers().get(Names.DEATHS) instanceof List<?> entries
                ? entries.stream()
                        .filter(Map.class::isInstance)
                        .map(entry -> new DeathRecord((Map<?, ?>) entry))
                        .filter(death -> !DelayHeaders.isDelayed(message)
                                || death.queue().filter(DelayNames::isPart).isEmpty())
                        .toList()
                : List.of();
    }

    public Optional<String> queue() {
        return text("queue");
    }

    public Optional<String> reason() {
        return text("reason");
    }

    /** The exchange that the message had been published to. */
    public Optional<String> exchange() {
        return text("exchange");
    }

    /** The key that the message had been published with. */
    public Optional<String> routingKey() {
        return table.get("routing-keys") instanceof List<?> keys && !keys.isEmpty() && keys.get(0) instanceof String key
                ? Optional.of(key)
                : Optional.empty();
    }

    public Optional<Instant> time() {
        return table.get("time") instanceof Date time ? Optional.of(time.toInstant()) : Optional.empty();
    }

    private Optional<String> text(String field) {
        return table.get(field) instanceof String text ? Optional.of(text) : Optional.empty();
    }
}
