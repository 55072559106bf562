package io.github.amqpcontract.client.confirm;

import io.github.amqpcontract.client.connection.Backoff;
import java.util.Set;

/** After which outcomes, how often and how soon a message is written again. */
public record Resending(Set<PublishOutcome.Kind> after, int times, Backoff backoff) {
    public static final Resending NEVER = new Resending(Set.of(), 0, Backoff.DEFAULT);
}
