package io.github.amqpcontract.worker;

import static java.util.Objects.requireNonNullElse;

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
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins and checks the options of the sources on one queue, and fills in the defaults. */
final class QueueOptions {
    private static final int DEFAULT_WINDOW = 10;
    private static final int DEFAULT_MAX_ABANDONED = 100;

    private final Queue queue;
    private final OptionProblems found;
    private GivenOptions joined = new GivenOptions();
    private String label = "";

    QueueOptions(Queue queue, OptionProblems found) {
        this.queue = queue;
        this.found = found;
    }

    void add(String source, GivenOptions options) {
        label = source;
        check(source + " ", options);
        joined = joined.over(
                options,
                option -> found.require(
                        false,
                        source + " " + option,
                        "differs from another source's on " + queue + ", and one consumer serves both. Give it once."));
    }

    private void check(String source, GivenOptions given) {
        given.nulls.forEach(option -> found.given(source + option, null));
        checkCount(source + "prefetch", given.prefetch);
        checkCount(source + "concurrency", given.concurrency);
        checkCount(source + "maxAbandoned", given.maxAbandoned);
        if (given.ackTimeout != null) {
            found.positive(source + "ackTimeout", given.ackTimeout);
        }
        if (given.handlerTimeout != null) {
            found.positive(source + "handlerTimeout", given.handlerTimeout);
        }
        found.require(
                given.consumerTag == null || Text.isShort(given.consumerTag),
                source + "consumerTag",
                "is longer than 255 bytes. Shorten it.");
        found.require(
                given.exclusive == null || queue.type().equals("classic"),
                source + "exclusive",
                "has no effect on a " + queue.type() + " queue. Use a classic queue, or singleActiveConsumer().");
        String noStream = "is for streams, and " + queue + " is none. Remove it.";
        found.require(given.startAt == null || queue.isStream(), source + "startAt", noStream);
        found.require(given.checkpoint == null || queue.isStream(), source + "checkpoint", noStream);
        if (given.startAt != null) {
            given.startAt.check(source + "startAt", found);
        }
        FlowOptions.check(source, given, found);
        found.require(
                given.onMissed == null || queue.isPerInstance(),
                source + "onMissed",
                "is for Queue.perInstance(), and " + queue + " misses nothing. Remove it.");
        found.require(
                given.orderedBy == null || queue.partitions().isEmpty(),
                source + "orderedBy",
                "would replace the order of " + queue + ", which is by its partition key. Remove it.");
        given.arguments.forEach((name, value) -> checkArgument(source + "argument " + name, name, value));
    }

    private void checkCount(String option, @Nullable Integer count) {
        found.require(
                count == null || (count >= 1 && count <= ConsumePolicy.MAX_PREFETCH),
                option,
                "is " + count + ". Give 1 to 65535.");
    }

    private void checkArgument(String option, String name, Object value) {
        Sendable.issues(Encoded.builder("", "").header(name, value).build(), Limits.defaults())
                .forEach(issue -> found.require(false, option, issue.message() + ". Correct it."));
        found.require(!name.equals(Names.STREAM_OFFSET), option, "is set by the worker. Use startAt().");
        found.require(
                !name.equals(Arguments.CONSUMER_PRIORITY) || queue.partitions().isEmpty(),
                option,
                "is set by the worker, to spread the partitions. Remove it.");
    }

    /** Empty if the options do not fit together. */
    Optional<QueuePlan> plan(Topology topology, List<HandlerPipeline> pipelines, GivenOptions workersDefaults) {
        boolean batches = pipelines.stream().anyMatch(pipeline -> pipeline.last() instanceof BatchStep);
        GivenOptions defaults = workersDefaults.asDefaultsOf(queue, batches);
        check("defaultOptions ", defaults);
        GivenOptions options = joined.over(defaults);

        int concurrency = requireNonNullElse(options.concurrency, queue.isStream() || batches ? 1 : DEFAULT_WINDOW);
        found.require(
                !queue.isStream() || concurrency == 1,
                label + " concurrency",
                "is " + concurrency + ", but a stream is read in order, one message at a time. Remove it.");
        found.require(
                batches || options.batch == null, label + " batch", "is for handleBatch(). Use that, or remove it.");
        FlowPolicy flow = new FlowPolicy(
                batches ? requireNonNullElse(options.batch, FlowOptions.DEFAULT_BATCH) : null,
                options.rateLimit,
                options.pauseOnFailures,
                requireNonNullElse(options.ackTimeout, queuesAckTimeout()));
        boolean ordered = queue.isStream()
                || options.orderedBy != null
                || !queue.partitions().isEmpty();
        if (ordered || queue.isPerInstance()) {
            requireRetriesBefore(flow.ackTimeout());
        }
        if (!FlowOptions.fitTogether(label, queue, flow, found)) {
            return Optional.empty();
        }
        var policy = new ConsumePolicy(
                SettlePolicy.of(topology, queue),
                ordered && !queue.isStream(),
                FlowOptions.prefetch(queue, flow, ordered, options.prefetch, concurrency, DEFAULT_WINDOW),
                concurrency,
                requireNonNullElse(options.maxAbandoned, DEFAULT_MAX_ABANDONED),
                flow);
        return Optional.of(new QueuePlan(
                queue,
                new QueueHandlers(topology, queue, pipelines, ValueAccess.INSTANCE),
                policy,
                requireNonNullElse(options.consumerTag, ""),
                options.exclusive != null,
                QueuePlan.argumentsFor(queue, options.arguments),
                requireNonNullElse(options.startAt, StreamPosition.first())::argument,
                options.checkpoint,
                requireNonNullElse(options.onMissed, () -> {})));
    }

    private Duration queuesAckTimeout() {
        return queue.arguments().get("x-consumer-timeout") instanceof Number millis
                ? Duration.ofMillis(millis.longValue())
                : FlowPolicy.NONE.ackTimeout();
    }

    private void requireRetriesBefore(Duration ackTimeout) {
        Duration longest = SettlePolicy.longestWait(queue.retry());
        found.require(
                longest.compareTo(ackTimeout) < 0,
                label,
                "its retries wait in the worker, for up to " + longest.toSeconds()
                        + " s in all, but the broker takes a delivery back after its ack timeout of "
                        + ackTimeout.toSeconds()
                        + " s. Shorten the Retry, or raise the broker's consumer_timeout and say so with ackTimeout().");
    }
}
