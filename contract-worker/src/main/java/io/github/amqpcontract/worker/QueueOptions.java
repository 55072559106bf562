package io.github.amqpcontract.worker;

import static io.github.amqpcontract.worker.ConsumeOptions.ACK_TIMEOUT;
import static io.github.amqpcontract.worker.ConsumeOptions.ARGUMENT;
import static io.github.amqpcontract.worker.ConsumeOptions.BATCH;
import static io.github.amqpcontract.worker.ConsumeOptions.CHECKPOINT;
import static io.github.amqpcontract.worker.ConsumeOptions.CONCURRENCY;
import static io.github.amqpcontract.worker.ConsumeOptions.EXCLUSIVE;
import static io.github.amqpcontract.worker.ConsumeOptions.HANDLER_TIMEOUT;
import static io.github.amqpcontract.worker.ConsumeOptions.MAX_ABANDONED;
import static io.github.amqpcontract.worker.ConsumeOptions.ON_MISSED;
import static io.github.amqpcontract.worker.ConsumeOptions.ORDERED_BY;
import static io.github.amqpcontract.worker.ConsumeOptions.PAUSE_ON_FAILURES;
import static io.github.amqpcontract.worker.ConsumeOptions.PREFETCH;
import static io.github.amqpcontract.worker.ConsumeOptions.RATE_LIMIT;
import static io.github.amqpcontract.worker.ConsumeOptions.START;
import static io.github.amqpcontract.worker.ConsumeOptions.TAG;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.consume.QueuePlan;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.handle.BatchStep;
import io.github.amqpcontract.worker.handle.HandlerPipeline;
import io.github.amqpcontract.worker.handle.QueueHandlers;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import io.github.amqpcontract.worker.stream.OffsetCheckpoint;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Joins and checks the options of the sources on one queue, and fills in the defaults. */
final class QueueOptions {
    private static final int DEFAULT_WINDOW = 10;

    private final Queue queue;
    private final OptionProblems found;
    private final Map<String, Object> joined = new HashMap<>();
    private String label = "";

    /** Whether a source gave a batch size, as opposed to the worker's defaults. */
    private boolean ownBatch;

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
        ownBatch = joined.containsKey(BATCH);
        Map<String, @Nullable Object> missing = new HashMap<>(defaults);
        missing.keySet()
                .removeIf(name -> (joined.containsKey(name) && !isPerSource(name))
                        || (queue.isStream() && name.equals(CONCURRENCY))
                        || (!queue.partitions().isEmpty() && name.equals(ORDERED_BY))
                        || (!queue.isPerInstance() && name.equals(ON_MISSED)));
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
            case BATCH -> FlowOptions.check(option, (FlowPolicy.Batch) value, found);
            case RATE_LIMIT -> FlowOptions.check(option, (FlowPolicy.Rate) value, found);
            case PAUSE_ON_FAILURES -> FlowOptions.check(option, (FlowPolicy.Breaker) value, found);
            case ON_MISSED ->
                found.require(
                        queue.isPerInstance(),
                        option,
                        "is for Queue.perInstance(), and " + queue + " misses nothing. Remove it.");
            case ORDERED_BY ->
                found.require(
                        queue.partitions().isEmpty(),
                        option,
                        "would replace the order of " + queue + ", which is by its partition key. Remove it.");
            default -> {
                String argument = name.substring(ARGUMENT.length());
                Sendable.issues(Encoded.builder("", "").header(argument, value).build(), Limits.defaults())
                        .forEach(issue -> found.require(false, option, issue.message() + ". Correct it."));
                found.require(!argument.equals(Names.STREAM_OFFSET), option, "is set by the worker. Use startAt().");
                found.require(
                        !argument.equals(Arguments.CONSUMER_PRIORITY)
                                || queue.partitions().isEmpty(),
                        option,
                        "is set by the worker, to spread the partitions. Remove it.");
            }
        }
        if (value instanceof StreamPosition position) {
            position.check(option, found);
        }
    }

    /** One plan, or one for each partition. */
    List<QueuePlan> plans(Topology topology, List<HandlerPipeline> pipelines) {
        boolean batches = pipelines.stream().anyMatch(pipeline -> pipeline.last() instanceof BatchStep);
        int concurrency = (int) joined.getOrDefault(CONCURRENCY, queue.isStream() || batches ? 1 : DEFAULT_WINDOW);
        found.require(
                !queue.isStream() || concurrency == 1,
                label + " " + CONCURRENCY,
                "is " + concurrency + ", but a stream is read in order, one message at a time. Remove it.");
        boolean ordered = queue.isStream()
                || joined.containsKey(ORDERED_BY)
                || !queue.partitions().isEmpty();
        if (ordered || queue.isPerInstance()) {
            requireRetriesBeforeAckTimeout();
        }
        Map<String, Object> arguments = new HashMap<>();
        joined.forEach((name, value) -> {
            if (name.startsWith(ARGUMENT)) {
                arguments.put(name.substring(ARGUMENT.length()), value);
            }
        });
        FlowPolicy flow = new FlowPolicy(
                batches ? (FlowPolicy.Batch) joined.getOrDefault(BATCH, FlowOptions.DEFAULT_BATCH) : null,
                (FlowPolicy.Rate) joined.get(RATE_LIMIT),
                (FlowPolicy.Breaker) joined.get(PAUSE_ON_FAILURES),
                ackTimeout());
        found.require(batches || !ownBatch, label + " " + BATCH, "is for handleBatch(). Use that, or remove it.");
        if (!FlowOptions.fitTogether(label, queue, flow, found)) {
            return List.of();
        }
        int prefetch =
                FlowOptions.prefetch(queue, flow, ordered, (Integer) joined.get(PREFETCH), concurrency, DEFAULT_WINDOW);
        StreamPosition start = (StreamPosition) joined.getOrDefault(START, StreamPosition.first());
        QueueHandlers handlers = new QueueHandlers(topology, queue, pipelines, ValueAccess.INSTANCE);
        List<Queue> partitions = queue.partitions();
        return (partitions.isEmpty() ? List.of(queue) : partitions)
                .stream()
                        .map(consumed -> new QueuePlan(
                                consumed,
                                handlers,
                                new ConsumePolicy(
                                        SettlePolicy.of(topology, consumed),
                                        ordered && !queue.isStream(),
                                        prefetch,
                                        concurrency,
                                        (int) joined.getOrDefault(MAX_ABANDONED, 100),
                                        flow,
                                        !partitions.isEmpty() || arguments.containsKey(Arguments.CONSUMER_PRIORITY)),
                                (String) joined.getOrDefault(TAG, ""),
                                joined.containsKey(EXCLUSIVE),
                                partitions.isEmpty() ? arguments : withRandomPriority(arguments),
                                start::argument,
                                (OffsetCheckpoint) joined.get(CHECKPOINT),
                                (Runnable) joined.getOrDefault(ON_MISSED, (Runnable) () -> {})))
                        .toList();
    }

    /** The broker gives each partition to the worker that drew the highest number for it, so they spread with no coordinator. */
    private static Map<String, Object> withRandomPriority(Map<String, Object> arguments) {
        return Arguments.with(
                arguments,
                Arguments.CONSUMER_PRIORITY,
                ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE));
    }

    private Duration ackTimeout() {
        return (Duration) joined.getOrDefault(
                ACK_TIMEOUT,
                queue.arguments().get("x-consumer-timeout") instanceof Number millis
                        ? Duration.ofMillis(millis.longValue())
                        : FlowPolicy.NONE.ackTimeout());
    }

    private void requireRetriesBeforeAckTimeout() {
        Duration limit = ackTimeout();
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
