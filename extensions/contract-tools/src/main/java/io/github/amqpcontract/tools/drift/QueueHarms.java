package io.github.amqpcontract.tools.drift;

import static io.github.amqpcontract.tools.drift.PolicyDrift.when;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.drift.QueueUse.Role;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.QueueTypes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What each policy key does to one queue. The keys that are not here only place, replicate or store a queue, or lose to its
 * argument.
 *
 * @param sources the exchanges that are bound to it
 * @param waiting how many messages are in it, or held for it by other queues
 */
record QueueHarms(QueueUse use, Set<String> sources, long waiting) implements PolicyDrift.Harms {
    /** What the broker and the worker both assume where a queue states nothing. */
    private static final long ACK_TIMEOUT = Duration.ofMinutes(30).toMillis();

    private static final long BROKERS_LIMIT = 20;

    /** Restarts and long waits do not hand a healthy message back this often. */
    private static final long AMPLE_LIMIT = 1000;

    private static final Pattern AGE = Pattern.compile("(\\d+)([YMDhms])");
    private static final String DISCARDS_OLDEST = "When it is full, its oldest messages are discarded.";

    @Override
    public Optional<String> of(List<BrokerPolicy> applying, String key, JsonNode value) {
        Queue queue = use.queue();
        QueueSettings settings = new QueueSettings(queue, applying);
        if (queue.isStream() && !key.equals("consumer-timeout")) {
            return when(
                    keepsLess(settings, key, value),
                    "The stream keeps less than the contract says, so a slow reader misses messages.");
        }
        return switch (key) {
            case "expires" ->
                when(
                        settings.lowers(key, value) && !queue.isPerInstance(),
                        "The broker deletes the queue, with its messages, once it has had no consumer for that many milliseconds.");
            case "message-ttl" -> settings.lowers(key, value) ? timeToLive() : Optional.empty();
            case "max-length", "max-length-bytes" ->
                settings.lowers(key, value) ? length(settings, key, value) : Optional.empty();
            case "overflow" ->
                settings.fromPolicy(key).equals(Optional.of(value.asText())) ? overflow(settings) : Optional.empty();
            case "delivery-limit" -> settings.lowers(key, value) ? deliveryLimit(settings, value) : Optional.empty();
            case "dead-letter-exchange" ->
                when(
                        use.is(Role.WORK)
                                && !deadLetters()
                                && (value.asText().isEmpty() || sources.contains(value.asText())),
                        "That exchange leads back to the queue, so a message that is meant to be dropped can come back for ever.");
            case "dead-letter-routing-key" -> settings.argument(key).isEmpty() ? deadLetterKey() : Optional.empty();
            case "consumer-timeout" ->
                when(
                        use.is(Role.WORK)
                                && settings.lowers(key, value)
                                && (settings.argument(key).isPresent() || value.asLong() < ACK_TIMEOUT),
                        "The worker counts on a longer time, so the broker can take back messages that are being handled."
                                + " They then run twice, and count toward the delivery limit.");
            case "delayed-retry-type" -> delayedRetry(settings, value.asText());
            case "federation-upstream", "federation-upstream-set", "federation-upstream-pattern" ->
                when(
                        queue.arguments().containsKey(Arguments.SINGLE_ACTIVE_CONSUMER) && !queue.isPerInstance(),
                        "It then takes messages from the upstream queue beside that one's own consumer, which breaks their order.");
            case "ha-promote-on-shutdown" ->
                when(
                        queue.isDurable() && value.asText().equals("always"),
                        "A mirror that lacks some of the messages can then take over when a node stops.");
            default -> Optional.empty();
        };
    }

    private Optional<String> timeToLive() {
        if (use.is(Role.WAIT, Role.LEVEL)) {
            return Optional.of("Messages leave before their delay is over.");
        }
        return when(!deadLetters() && !use.is(Role.DISCARD), "Messages that wait longer are discarded.");
    }

    /** A limit that makes the queue refuse loses nothing, so it is reported only while it is in the way. */
    private Optional<String> length(QueueSettings settings, String key, JsonNode limit) {
        if (use.is(Role.SINK, Role.DISCARD)) {
            return Optional.empty();
        }
        if (settings.refuses()) {
            return when(
                    key.equals("max-length") && waiting > 0 && waiting >= limit.asLong(),
                    "That is too few for the " + waiting + " that are in it or held for it, so it refuses messages.");
        }
        if (use.is(Role.WAIT, Role.LEVEL)) {
            return when(!settings.meansToRefuse(), "When it is full, messages leave before their delay is over.");
        }
        return when(!deadLetters() && !settings.meansToRefuse(), DISCARDS_OLDEST);
    }

    private Optional<String> overflow(QueueSettings settings) {
        if (settings.refuses() == settings.meansToRefuse() || use.is(Role.SINK)) {
            return Optional.empty();
        }
        if (settings.meansToRefuse()) {
            return Optional.of(
                    deadLetters()
                            ? "That turns at-least-once dead-lettering off, so a message that the broker moves can be lost."
                            : DISCARDS_OLDEST);
        }
        if (use.is(Role.DISCARD)) {
            return Optional.of("The queue then refuses what it is meant to discard, which stops the delayed messages"
                    + " that an earlier release sent.");
        }
        return when(
                List.of("max-length", "max-length-bytes").stream()
                        .anyMatch(key -> settings.argument("overflow").isPresent()
                                ? settings.has(key)
                                : settings.argument(key).isPresent()),
                "When it is full it refuses new messages instead of pushing out old ones, so publishes fail.");
    }

    private Optional<String> deliveryLimit(QueueSettings settings, JsonNode limit) {
        long enough = settings.argument("delivery-limit").isPresent() ? AMPLE_LIMIT : BROKERS_LIMIT;
        if (use.is(Role.DUE, Role.SINK, Role.DISCARD) || (use.is(Role.WORK) && limit.asLong() >= enough)) {
            return Optional.empty();
        }
        if (use.is(Role.WAIT, Role.LEVEL)) {
            return Optional.of("A message that is looked at that often leaves before its delay is over.");
        }
        return Optional.of(
                deadLetters()
                        ? "The worker cannot see that limit, so healthy messages can reach it and leave the queue."
                        : "A message that is handed back that often is discarded.");
    }

    private Optional<String> deadLetterKey() {
        if (use.is(Role.LEVEL, Role.DUE)) {
            return when(use.needsOwnKey(), "That replaces the key of a delayed message, which then cannot be routed.");
        }
        return when(
                use.needsOwnKey() && use.is(Role.WORK, Role.STORE),
                "What the broker dead-letters may then reach no queue.");
    }

    /** RabbitMQ 4.3 leaves it off unless there is also a shortest delay. */
    private Optional<String> delayedRetry(QueueSettings settings, String type) {
        boolean on = QueueTypes.isQuorum(use.queue())
                && !type.equals("disabled")
                && settings.has("delayed-retry-min")
                && !settings.argument("delayed-retry-type").equals(Optional.of(type));
        return use.is(Role.WORK)
                ? when(
                        on,
                        "A message that a worker hands back then waits while later ones go ahead, which breaks their order.")
                : when(
                        on && use.is(Role.STORE, Role.STRANDED),
                        "A message that a tool has looked at is then out of sight for a while, and the next look misses it.");
    }

    private boolean deadLetters() {
        return use.queue().arguments().containsKey(Arguments.DEAD_LETTER_EXCHANGE);
    }

    /** On a stream the policy wins over the argument. */
    private static boolean keepsLess(QueueSettings stream, String key, JsonNode value) {
        return (key.equals("max-length-bytes") && stream.lowers(key, value))
                || (key.equals("max-age")
                        && seconds(value.asText())
                                < seconds(stream.argument(key).orElse("")));
    }

    private static double seconds(String age) {
        Matcher parts = AGE.matcher(age);
        if (!parts.matches()) {
            return Double.POSITIVE_INFINITY;
        }
        int[] units = {365 * 86_400, 30 * 86_400, 86_400, 3_600, 60, 1};
        return Double.parseDouble(parts.group(1)) * units["YMDhms".indexOf(parts.group(2))];
    }
}
