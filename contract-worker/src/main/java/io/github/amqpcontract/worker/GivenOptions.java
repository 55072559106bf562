package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.stream.OffsetCheckpoint;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The options that someone has given. Each is null unless it was given. It is not changed once it has been shared. */
final class GivenOptions {
    // These belong to the source.
    @Nullable
    Function<Object, @Nullable Object> orderedBy;

    @Nullable
    Duration handlerTimeout;

    // These belong to its queue.
    @Nullable
    Integer prefetch;

    @Nullable
    Integer concurrency;

    @Nullable
    Integer maxAbandoned;

    @Nullable
    String consumerTag;

    @Nullable
    Boolean exclusive;

    @Nullable
    Duration ackTimeout;

    @Nullable
    StreamPosition startAt;

    @Nullable
    OffsetCheckpoint checkpoint;

    FlowPolicy.@Nullable Batch batch;
    FlowPolicy.@Nullable Rate rateLimit;
    FlowPolicy.@Nullable Breaker pauseOnFailures;

    @Nullable
    Runnable onMissed;

    final Map<String, Object> arguments = new LinkedHashMap<>();

    /** The names of the options that were given a null. */
    final Set<String> nulls = new LinkedHashSet<>();

    /** These options, with the others' wherever these have none. */
    GivenOptions over(GivenOptions others) {
        return over(others, option -> {});
    }

    /** The same. {@code differs} hears of each of a queue's options to which both give a value, and not the same one. */
    GivenOptions over(GivenOptions others, Consumer<String> differs) {
        GivenOptions both = new GivenOptions();
        both.orderedBy = orderedBy != null ? orderedBy : others.orderedBy;
        both.handlerTimeout = handlerTimeout != null ? handlerTimeout : others.handlerTimeout;
        both.prefetch = either("prefetch", prefetch, others.prefetch, differs);
        both.concurrency = either("concurrency", concurrency, others.concurrency, differs);
        both.maxAbandoned = either("maxAbandoned", maxAbandoned, others.maxAbandoned, differs);
        both.consumerTag = either("consumerTag", consumerTag, others.consumerTag, differs);
        both.exclusive = either("exclusive", exclusive, others.exclusive, differs);
        both.ackTimeout = either("ackTimeout", ackTimeout, others.ackTimeout, differs);
        both.startAt = either("startAt", startAt, others.startAt, differs);
        both.checkpoint = either("checkpoint", checkpoint, others.checkpoint, differs);
        both.batch = either("batch", batch, others.batch, differs);
        both.rateLimit = either("rateLimit", rateLimit, others.rateLimit, differs);
        both.pauseOnFailures = either("pauseOnFailures", pauseOnFailures, others.pauseOnFailures, differs);
        both.onMissed = either("onMissed", onMissed, others.onMissed, differs);
        both.arguments.putAll(others.arguments);
        arguments.forEach((name, value) -> either("argument " + name, value, both.arguments.put(name, value), differs));
        both.nulls.addAll(others.nulls);
        both.nulls.addAll(nulls);
        return both;
    }

    @CanIgnoreReturnValue
    private static <V> @Nullable V either(String option, @Nullable V own, @Nullable V other, Consumer<String> differs) {
        if (own != null && other != null && !own.equals(other)) {
            differs.accept(option);
        }
        return own != null ? own : other;
    }

    /** As a worker's defaults: without those that make no sense on this queue. */
    GivenOptions asDefaultsOf(Queue queue, boolean batches) {
        GivenOptions fitting = over(new GivenOptions());
        fitting.concurrency = queue.isStream() ? null : concurrency;
        fitting.orderedBy = queue.partitions().isEmpty() ? orderedBy : null;
        fitting.onMissed = queue.isPerInstance() ? onMissed : null;
        fitting.batch = batches ? batch : null;
        return fitting;
    }
}
