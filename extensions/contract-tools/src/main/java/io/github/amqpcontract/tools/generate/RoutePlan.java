package io.github.amqpcontract.tools.generate;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.types.PayloadType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An event, command or RPC to write. Its reader fills it in. */
final class RoutePlan {
    enum Kind {
        EVENT,
        COMMAND,
        EXTERNAL_COMMAND,
        RPC
    }

    /** The name and the words that go with an operation. */
    record Wording(String name, Optional<String> summary, Optional<String> description) {
        static Wording of(String name, DocumentNode operation) {
            return new Wording(
                    name,
                    operation.child("summary").prose(),
                    operation.child("description").prose());
        }

        Wording named(String other) {
            return new Wording(other, summary, description);
        }
    }

    /**
     * A queue's subscription to the event.
     *
     * @param match the arguments of its binding, on a headers exchange
     */
    record Subscriber(
            Wording wording, String queue, String pattern, Map<String, JsonNode> match, Optional<String> via) {}

    final Kind kind;
    final Wording wording;
    /** Empty for the default exchange, where the key is the queue. */
    final String exchange;
    /** With the names of components in its placeholders. */
    final String key;

    final PayloadType payload;
    final List<Subscriber> subscribers = new ArrayList<>();
    String queue = "";
    Optional<String> via = Optional.empty();
    Optional<PayloadType> reply = Optional.empty();
    Optional<PayloadType> errors = Optional.empty();
    Optional<Duration> longestDelay = Optional.empty();
    Optional<String> partitionKey = Optional.empty();
    boolean allowsUnrouted;
    /** Whether a subscription of another event gets its messages. */
    boolean received;
    /** Whether its type is sealed over those of other events. */
    boolean family;

    RoutePlan(Kind kind, Wording wording, String exchange, String key, PayloadType payload) {
        this.kind = kind;
        this.wording = wording;
        this.exchange = exchange;
        this.key = key;
        this.payload = payload;
    }

    String pattern() {
        return RoutingKeys.pattern(key);
    }

    boolean hasExternalConsumers() {
        return subscribers.isEmpty() && !received && !allowsUnrouted;
    }
}
