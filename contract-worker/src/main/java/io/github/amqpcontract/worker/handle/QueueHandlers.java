package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The handlers of one queue's sources. Thread-safe. */
public final class QueueHandlers {
    private final Topology topology;
    private final Queue queue;
    private final IdentityHashMap<Source<?>, HandlerPipeline> pipelines;
    private final @Nullable HandlerPipeline only;
    private final WorkerValues values;

    public QueueHandlers(Topology topology, Queue queue, List<HandlerPipeline> pipelines, WorkerValues values) {
        IdentityHashMap<Source<?>, HandlerPipeline> bySource = new IdentityHashMap<>();
        pipelines.forEach(pipeline -> bySource.put(pipeline.source(), pipeline));
        this.topology = topology;
        this.queue = queue;
        this.pipelines = bySource;
        this.only = pipelines.size() == 1 ? pipelines.get(0) : null;
        this.values = values;
    }

    public List<Source<?>> sources() {
        return List.copyOf(pipelines.keySet());
    }

    public boolean areAllOrdered() {
        return pipelines.values().stream().allMatch(pipeline -> pipeline.orderedBy() != null);
    }

    /** The message's pipeline, if that has a batch handler. */
    public @Nullable HandlerPipeline batchOf(Encoded message) {
        HandlerPipeline pipeline = pipelineOf(message);
        return pipeline != null && pipeline.last() instanceof BatchStep ? pipeline : null;
    }

    private @Nullable HandlerPipeline pipelineOf(Encoded message) {
        return only != null
                ? only
                : topology.sourceOf(queue.name(), message).map(pipelines::get).orElse(null);
    }

    /** As the contract gives it, where the worker consumes its partitions. */
    public Queue queue() {
        return queue;
    }

    /** Finds the message's source, and decodes it by that source's schema. */
    public DecodedMessage decode(Encoded message, Limits limits) {
        HandlerPipeline pipeline = pipelineOf(message);
        if (pipeline != null) {
            return pipeline.decode(message, limits);
        }
        String reason = "no source on " + queue + " matches exchange \""
                + History.firstExchange(message).orElse("") + "\" and key \"" + History.firstKey(message) + "\"";
        return new DecodedMessage.Refused(
                null,
                new AttemptOutcome.Failure(
                        FailureKind.UNMATCHED, values.error(FailureKind.UNMATCHED, reason, null), false));
    }
}
