package io.github.amqpcontract.check;

import static io.github.amqpcontract.wire.Arguments.AT_LEAST_ONCE;
import static io.github.amqpcontract.wire.Arguments.DEAD_LETTER_EXCHANGE;
import static io.github.amqpcontract.wire.Arguments.DEAD_LETTER_KEY;
import static io.github.amqpcontract.wire.Arguments.DEAD_LETTER_STRATEGY;
import static io.github.amqpcontract.wire.Arguments.DELIVERY_LIMIT;
import static io.github.amqpcontract.wire.Arguments.DROP_HEAD;
import static io.github.amqpcontract.wire.Arguments.EXPIRES;
import static io.github.amqpcontract.wire.Arguments.MAX_AGE;
import static io.github.amqpcontract.wire.Arguments.MAX_LENGTH;
import static io.github.amqpcontract.wire.Arguments.MAX_LENGTH_BYTES;
import static io.github.amqpcontract.wire.Arguments.MAX_PRIORITY;
import static io.github.amqpcontract.wire.Arguments.MAX_TTL_MILLIS;
import static io.github.amqpcontract.wire.Arguments.MESSAGE_TTL;
import static io.github.amqpcontract.wire.Arguments.OVERFLOW;
import static io.github.amqpcontract.wire.Arguments.QUEUE_TYPE;
import static io.github.amqpcontract.wire.Arguments.REJECT_PUBLISH;
import static io.github.amqpcontract.wire.Arguments.SEGMENT_BYTES;
import static io.github.amqpcontract.wire.Arguments.SINGLE_ACTIVE_CONSUMER;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The options that the broker would refuse on a queue, or would accept and then lose messages over. */
final class QueueRules {
    private static final List<String> CLASSIC = List.of(QueueTypes.CLASSIC);
    private static final List<String> QUORUM = List.of(QueueTypes.QUORUM);
    private static final List<String> STREAM = List.of(QueueTypes.STREAM);
    private static final List<String> QUEUES = List.of(QueueTypes.QUORUM, QueueTypes.CLASSIC);

    private static final Map<String, List<String>> TAKEN_BY = Map.ofEntries(
            Map.entry(MAX_PRIORITY, CLASSIC),
            Map.entry("x-queue-mode", CLASSIC),
            Map.entry("x-queue-version", CLASSIC),
            Map.entry(DELIVERY_LIMIT, QUORUM),
            Map.entry(DEAD_LETTER_STRATEGY, QUORUM),
            Map.entry("x-quorum-initial-group-size", QUORUM),
            Map.entry(MAX_AGE, STREAM),
            Map.entry(SEGMENT_BYTES, STREAM),
            Map.entry(MESSAGE_TTL, QUEUES),
            Map.entry(EXPIRES, QUEUES),
            Map.entry(MAX_LENGTH, QUEUES),
            Map.entry(OVERFLOW, QUEUES),
            Map.entry(SINGLE_ACTIVE_CONSUMER, QUEUES),
            Map.entry(DEAD_LETTER_EXCHANGE, QUEUES),
            Map.entry(DEAD_LETTER_KEY, QUEUES));

    private QueueRules() {}

    static List<String> problems(Queue queue) {
        List<String> problems = new ArrayList<>();
        if (!queue.type().equals(QueueTypes.CLASSIC) && (!queue.isDurable() || queue.isAutoDelete())) {
            problems.add("a " + queue.type() + " queue is always durable and never auto-delete. Use Queue.classic().");
        }
        queue.arguments().forEach((name, value) -> {
            List<String> types = TAKEN_BY.getOrDefault(name, List.of(queue.type()));
            if (types.contains(queue.type())) {
                expected(queue, name, value)
                        .ifPresent(right -> problems.add(name + " is " + value + ". It must be " + right + "."));
            } else {
                problems.add("a " + queue.type() + " queue refuses " + name + ". Remove it, or use Queue."
                        + types.get(0) + "().");
            }
        });
        if (AT_LEAST_ONCE.equals(queue.arguments().get(DEAD_LETTER_STRATEGY))
                && DROP_HEAD.equals(queue.arguments().get(OVERFLOW))) {
            problems.add("the broker ignores at-least-once dead-lettering with drop-head. Remove one of them.");
        }
        if (!queue.deadLetterKey().map(Text::isShort).orElse(true)) {
            problems.add("its dead-letter key is longer than 255 bytes. Shorten it.");
        }
        if (queue.deadLetterExchange().filter(Exchange::isInternal).isPresent()) {
            problems.add("its dead-letter exchange is internal, so a worker cannot publish to it. Remove internal().");
        }
        return problems;
    }

    /** What the value should have been, if it is wrong. */
    private static Optional<String> expected(Queue queue, String name, Object value) {
        return switch (name) {
            case MESSAGE_TTL -> range(value, 0, MAX_TTL_MILLIS);
            case EXPIRES -> range(value, 1, MAX_TTL_MILLIS);
            case MAX_PRIORITY -> range(value, 1, 255);
            case DELIVERY_LIMIT -> range(value, -1, Long.MAX_VALUE);
            case MAX_LENGTH, MAX_LENGTH_BYTES, SEGMENT_BYTES -> range(value, 0, Long.MAX_VALUE);
            case MAX_AGE -> text(value, "[1-9]\\d*[YMDhms]", "whole seconds or more, such as 30s, 12h or 7D");
            case SINGLE_ACTIVE_CONSUMER -> value instanceof Boolean ? Optional.empty() : Optional.of("a boolean");
            case DEAD_LETTER_STRATEGY -> oneOf(value, AT_LEAST_ONCE, "at-most-once");
            case QUEUE_TYPE -> oneOf(value, queue.type());
            case OVERFLOW ->
                QueueTypes.isQuorum(queue)
                        ? oneOf(value, DROP_HEAD, REJECT_PUBLISH)
                        : oneOf(value, DROP_HEAD, REJECT_PUBLISH, "reject-publish-dlx");
            case DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY ->
                queue.deadLetterExchange()
                                .filter(exchange -> !ExchangeTypes.isUnknown(exchange) && !queue.isExisting())
                                .isPresent()
                        ? Optional.of("left out, since deadLetter() or deadLetterQueue() sets it")
                        : text(value, ".*", "text");
            default -> Optional.empty();
        };
    }

    private static Optional<String> range(Object value, long least, long most) {
        return value instanceof Long number && number >= least && number <= most
                ? Optional.empty()
                : Optional.of("a whole number from " + least + (most == Long.MAX_VALUE ? " up" : " to " + most));
    }

    private static Optional<String> oneOf(Object value, String... choices) {
        return text(value, String.join("|", choices), String.join(" or ", choices));
    }

    private static Optional<String> text(Object value, String form, String description) {
        return value instanceof String text && text.matches(form) ? Optional.empty() : Optional.of(description);
    }
}
