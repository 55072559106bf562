package io.github.amqpcontract.console.database;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.console.message.Masking;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxRow;
import io.github.amqpcontract.sensitive.SensitiveValues;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an outbox has not sent, with its oldest parked rows. */
public record OutboxView(
        long pending, long parked, @Nullable UnsentRow oldest, List<UnsentRow> parkedRows) {
    /** The id is text, since a browser would round a long number. It is empty for a row that is still scheduled. */
    record UnsentRow(
            String id,
            String messageId,
            String exchange,
            String routingKey,
            @Nullable String orderingKey,
            long addedAt,
            int failures,
            @Nullable String lastError) {
        static UnsentRow of(OutboxRow row, Masking masking) {
            Optional<String> template = masking.templateInPlaceOf(row.exchange(), row.routingKey());
            String key = template.orElse(row.routingKey());
            return new UnsentRow(
                    row.id() == 0 ? "" : Long.toString(row.id()),
                    row.messageId(),
                    row.exchange(),
                    key,
                    row.orderingKey()
                            .map(own -> template.isPresent() ? SensitiveValues.MASK : own)
                            .orElse(null),
                    row.addedAt().toEpochMilli(),
                    row.failures(),
                    row.lastError()
                            .map(error -> error.replace(row.routingKey(), key))
                            .orElse(null));
        }
    }

    private static final int MAX_PARKED = 100;

    static Result<OutboxView, Void> read(Outbox outbox, Masking masking) {
        return outbox.backlog()
                .flatMap(backlog -> outbox.parked(MAX_PARKED)
                        .map(parked -> new OutboxView(
                                backlog.pending(),
                                backlog.parked(),
                                backlog.oldest()
                                        .map(row -> UnsentRow.of(row, masking))
                                        .orElse(null),
                                parked.stream()
                                        .map(row -> UnsentRow.of(row, masking))
                                        .toList())));
    }
}
