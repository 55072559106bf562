package io.github.amqpcontract.worker;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one queue is consumed.
 *
 * @param only the pipeline of the queue's only source, if it has just one
 * @param ordered whether deliveries are sorted into keys before they run
 */
record QueuePlan(
        Queue queue,
        IdentityHashMap<Source<?>, Pipeline> pipelines,
        @Nullable Pipeline only,
        boolean ordered,
        int prefetch,
        int concurrency,
        int maxAbandoned,
        String consumerTag,
        boolean exclusive,
        Map<String, Object> arguments,
        StreamPosition start,
        ConsumeOptions.@Nullable Checkpoint checkpoint) {

    @Nullable
    Pipeline pipelineFor(Topology topology, Encoded message) {
        return only != null
                ? only
                : topology.sourceOf(queue.name(), message).map(pipelines::get).orElse(null);
    }

    boolean hasSingleActiveConsumer() {
        return Boolean.TRUE.equals(queue.arguments().get("x-single-active-consumer"));
    }
}
