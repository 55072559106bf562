package io.github.amqpcontract.worker;

import static io.github.amqpcontract.worker.ConsumeOptions.ACK_TIMEOUT;
import static io.github.amqpcontract.worker.ConsumeOptions.ARGUMENT;
import static io.github.amqpcontract.worker.ConsumeOptions.CHECKPOINT;
import static io.github.amqpcontract.worker.ConsumeOptions.CONCURRENCY;
import static io.github.amqpcontract.worker.ConsumeOptions.EXCLUSIVE;
import static io.github.amqpcontract.worker.ConsumeOptions.HANDLER_TIMEOUT;
import static io.github.amqpcontract.worker.ConsumeOptions.MAX_ABANDONED;
import static io.github.amqpcontract.worker.ConsumeOptions.ORDERED_BY;
import static io.github.amqpcontract.worker.ConsumeOptions.PREFETCH;
import static io.github.amqpcontract.worker.ConsumeOptions.START;
import static io.github.amqpcontract.worker.ConsumeOptions.TAG;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.consume.QueuePlan;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.handle.HandlerPipeline;
import io.github.amqpcontract.worker.handle.QueueHandlers;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import io.github.amqpcontract.worker.stream.OffsetCheckpoint;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins and checks the options of the sources on one queue, and fills in the defaults. */
final class QueueOptions {
    private static final int DEFAULT_WINDOW = 10;

    private final Queue queue;
    private final OptionProblems found;
    private final Map<String, Object> joined = new HashMap<>();
    private String label = "";

    QueueOptions(Queue queue, OptionProblems found) {
        this.queue = queue;
        this.found = found;
    }

    void add(String source, Map<String, @Nullable Object> options) {
        label = source;
        options.forEach((name, value) -> {
            String option = source + " " + name;
            if (value == null) {
                found.given(option, null);
                return;
            }
            check(option, name, value);
            Object earlier = joined.putIfAbsent(name, value);
            found.require(
                    earlier == null || earlier.equals(value) || isPerSource(name),
                    option,
                    "differs from another source's on " + queue + ", and one consumer serves both. Give it once.");
        });
    }

    /** Takes the defaults that no source has overridden. A stream has only one concurrency, and ignores that default. */
    void fillIn(Map<String, @Nullable Object> defaults) {
        Map<String, @Nullable Object> missing = new HashMap<>(defaults);
        missing.keySet()
                .removeIf(name -> (joined.containsKey(name) && !isPerSource(name))
                        || (queue.isStream() && name.equals(CONCURRENCY)));
        String source = label;
        add("defaultOptions", missing);
        label = source;
    }

    private static boolean isPerSource(String name) {
        return name.equals(ORDERED_BY) || name.equals(HANDLER_TIMEOUT);
    }

    private void check(String option, String name, Object value) {
        switch (name) {
            case PREFETCH, CONCURRENCY, MAX_ABANDONED ->
                found.require(
                        (int) value >= 1 && (int) value <= ConsumePolicy.MAX_PREFETCH,
                        option,
                        "is " + value + ". Give 1 to 65535.");
            case ACK_TIMEOUT, HANDLER_TIMEOUT -> found.positive(option, (Duration) value);
            case TAG -> found.require(Text.isShort((String) value), option, "is longer than 255 bytes. Shorten it.");
            case EXCLUSIVE ->
                found.require(
                        queue.type().equals("classic"),
                        option,
                        "has no effect on a " + queue.type()
                                + " queue. Use a classic queue, or singleActiveConsumer().");
            case START, CHECKPOINT ->
                found.require(queue.isStream(), option, "is for streams, and " + queue + " is none. Remove it.");
            case ORDERED_BY -> {}
            default -> {
                String argument = name.substring(ARGUMENT.length());
                Sendable.issues(Encoded.builder("", "").header(argument, value).build(), Limits.defaults())
                        .forEach(issue -> found.require(false, option, issue.message() + ". Correct it."));
                found.require(!argument.equals(Names.STREAM_OFFSET), option, "is set by the worker. Use startAt().");
            }
        }
        if (value instanceof StreamPosition position) {
            position.check(option, found);
        }
    }

    QueuePlan plan(Topology topology, List<HandlerPipeline> pipelines) {
        int concurrency = (int) joined.getOrDefault(CONCURRENCY, queue.isStream() ? 1 : DEFAULT_WINDOW);
        found.require(
                !queue.isStream() || concurrency == 1,
                label + " " + CONCURRENCY,
                "is " + concurrency + ", but a stream is read in order, one message at a time. Remove it.");
        boolean ordered = queue.isStream() || joined.containsKey(ORDERED_BY);
        if (ordered) {
            requireRetriesBeforeAckTimeout();
        }
        Map<String, Object> arguments = new HashMap<>();
        joined.forEach((name, value) -> {
            if (name.startsWith(ARGUMENT)) {
                arguments.put(name.substring(ARGUMENT.length()), value);
            }
        });
        ConsumePolicy policy = new ConsumePolicy(
                SettlePolicy.of(topology, queue),
                ordered && !queue.isStream(),
                (int) joined.getOrDefault(PREFETCH, Math.max(DEFAULT_WINDOW, concurrency)),
                concurrency,
                (int) joined.getOrDefault(MAX_ABANDONED, 100));
        StreamPosition start = (StreamPosition) joined.getOrDefault(START, StreamPosition.first());
        return new QueuePlan(
                queue,
                new QueueHandlers(topology, queue, pipelines, ValueAccess.INSTANCE),
                policy,
                (String) joined.getOrDefault(TAG, ""),
                joined.containsKey(EXCLUSIVE),
                arguments,
                start::argument,
                (OffsetCheckpoint) joined.get(CHECKPOINT));
    }

    private void requireRetriesBeforeAckTimeout() {
        Duration limit = (Duration) joined.getOrDefault(
                ACK_TIMEOUT,
                queue.arguments().get("x-consumer-timeout") instanceof Number millis
                        ? Duration.ofMillis(millis.longValue())
                        : Duration.ofMinutes(30));
        Duration longest = SettlePolicy.longestWait(queue.retry());
        found.require(
                longest.compareTo(limit) < 0,
                label,
                "its retries wait in the worker, for up to " + longest.toSeconds()
                        + " s in all, but the broker takes a delivery back after its ack timeout of "
                        + limit.toSeconds()
                        + " s. Shorten the Retry, or raise the broker's consumer_timeout and say so with ackTimeout().");
    }
}
