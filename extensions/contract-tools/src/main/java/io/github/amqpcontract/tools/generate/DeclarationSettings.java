package io.github.amqpcontract.tools.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.topology.ArgumentTables;
import io.github.amqpcontract.tools.topology.ExchangeEntry;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.QueueTypes;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Reads the settings of queues and exchanges that have one form in every document. */
final class DeclarationSettings {
    static final String RETRY = "x-amqp-retry";

    private DeclarationSettings() {}

    static Queue queue(String name, String type, DocumentNode settings) {
        Queue queue = switch (type) {
            case QueueTypes.QUORUM -> Queue.quorum(name);
            case QueueTypes.CLASSIC -> Queue.classic(name);
            case QueueTypes.STREAM -> Queue.stream(name);
            default -> throw settings.unreadable("has a queue type that is not quorum, classic or stream.");
        };
        queue = queue.durable(settings.child("durable").json().asBoolean(true));
        for (DocumentNode argument : settings.at("arguments").children()) {
            if (!argument.key().equals(Arguments.QUEUE_TYPE)) {
                queue = queue.argument(argument.key(), value(argument));
            }
        }
        return settings.child("autoDelete").json().asBoolean() ? queue.autoDelete() : queue;
    }

    /** The same queue with other arguments, and nothing said about failures. */
    static Queue withArguments(Queue queue, Predicate<String> kept) {
        Queue plain = queue.isStream()
                ? Queue.stream(queue.name())
                : QueueTypes.isQuorum(queue) ? Queue.quorum(queue.name()) : Queue.classic(queue.name());
        plain = (queue.isAutoDelete() ? plain.autoDelete() : plain).durable(queue.isDurable());
        plain = queue.isPerInstance()
                ? Queue.perInstance(queue.name())
                : queue.partitions().isEmpty()
                        ? plain
                        : plain.partitions(queue.partitions().size());
        plain = plain.retry(queue.retry());
        for (Map.Entry<String, Object> argument : queue.arguments().entrySet()) {
            plain = kept.test(argument.getKey()) ? plain.argument(argument.getKey(), argument.getValue()) : plain;
        }
        return queue.isExisting() ? plain.existing() : plain;
    }

    /** Says with {@code deadLetter()} what the raw arguments say, if the plan has their exchange. */
    static Queue withDeadLetterExchange(Queue queue, ContractPlan plan) {
        Optional<Exchange> target = queue.deadLetterExchange()
                .filter(ExchangeTypes::isUnknown)
                .flatMap(raw ->
                        Optional.ofNullable(plan.exchanges.get(raw.name())).or(() -> ContractPlan.builtIn(raw.name())));
        if (target.isEmpty()) {
            return queue;
        }
        Queue plain = withArguments(
                queue, name -> !name.equals(Arguments.DEAD_LETTER_EXCHANGE) && !name.equals(Arguments.DEAD_LETTER_KEY));
        return queue.deadLetterKey()
                .map(key -> plain.deadLetter(target.get(), key))
                .orElseGet(() -> plain.deadLetter(target.get()));
    }

    static Exchange exchange(String name, String type, DocumentNode settings) {
        return new ExchangeEntry(
                        name,
                        type,
                        settings.child("durable").json().asBoolean(true),
                        settings.child("autoDelete").json().asBoolean(),
                        settings.child("internal").json().asBoolean(),
                        table(settings.at("arguments")))
                .toExchange();
    }

    static Retry retry(DocumentNode channel) {
        DocumentNode policy = channel.at(RETRY);
        JsonNode json = policy.json();
        Retry backoff = Retry.ttlBackoff();
        return switch (policy.child("mode").text().orElse("none")) {
            case "none" -> Retry.none();
            case "immediate-requeue" ->
                Retry.immediateRequeue().maxRetries(json.path("maxRetries").asInt(backoff.maxRetries()));
            case "ttl-backoff" ->
                backoff.maxRetries(json.path("maxRetries").asInt(backoff.maxRetries()))
                        .initialDelay(Duration.ofMillis(json.path("initialDelayMs")
                                .asLong(backoff.delayAfter(1).toMillis())))
                        .maxDelay(Duration.ofMillis(json.path("maxDelayMs")
                                .asLong(backoff.maxDelay().toMillis())))
                        .multiplier(json.path("backoffMultiplier").asDouble(backoff.multiplier()))
                        .jitter(json.path("jitter").asBoolean(backoff.hasJitter()));
            default -> throw policy.unreadable("has a mode that is not none, immediate-requeue or ttl-backoff.");
        };
    }

    static Map<String, JsonNode> table(DocumentNode arguments) {
        Map<String, JsonNode> table = new TreeMap<>();
        arguments.children().forEach(argument -> {
            value(argument);
            table.put(argument.key(), argument.json());
        });
        return table;
    }

    @CanIgnoreReturnValue
    private static Object value(DocumentNode argument) {
        if ((argument.key() + argument.json()).length() > 10_000
                || argument.json().isNull()) {
            throw argument.unreadable("is null, or too long for an argument.");
        }
        return ArgumentTables.value(argument.json());
    }
}
