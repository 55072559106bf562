package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.sensitive.SensitiveValues;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.vavr.Lazy;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The handlers of one queue's sources. Thread-safe. */
public final class QueueHandlers {
    private final Topology topology;
    private final Queue queue;
    private final IdentityHashMap<Source<?>, HandlerPipeline> pipelines;
    private final boolean hasBatches;

    /** Only an RPC needs them, and a contract can have thousands of queues. */
    private final Lazy<Set<String>> queueNames;

    private final WorkerValues values;

    public QueueHandlers(Topology topology, Queue queue, List<HandlerPipeline> pipelines, WorkerValues values) {
        IdentityHashMap<Source<?>, HandlerPipeline> bySource = new IdentityHashMap<>();
        pipelines.forEach(pipeline -> bySource.put(pipeline.source(), pipeline));
        this.topology = topology;
        this.queue = queue;
        this.pipelines = bySource;
        this.hasBatches = pipelines.stream().anyMatch(pipeline -> pipeline.last() instanceof BatchStep);
        this.queueNames =
                Lazy.of(() -> topology.queues().stream().map(Queue::name).collect(Collectors.toSet()));
        this.values = values;
    }

    public List<Source<?>> sources() {
        return List.copyOf(pipelines.keySet());
    }

    public boolean areAllOrdered() {
        return pipelines.values().stream().allMatch(pipeline -> pipeline.orderedBy() != null);
    }

    public boolean holdNoThread() {
        return pipelines.values().stream().allMatch(HandlerPipeline::holdsNoThread);
    }

    /** Whether any handler could do without its thread, were it not for a middleware. */
    public boolean areHeldByMiddleware() {
        return pipelines.values().stream().anyMatch(each -> each.last().async() != null && !each.holdsNoThread());
    }

    /** The message's pipeline, if that has a batch handler. */
    public @Nullable HandlerPipeline batchOf(Encoded message) {
        HandlerPipeline pipeline = hasBatches ? pipelineOf(message) : null;
        return pipeline != null && pipeline.last() instanceof BatchStep ? pipeline : null;
    }

    private @Nullable HandlerPipeline pipelineOf(Encoded message) {
        return topology.sourceOf(queue.name(), message).map(pipelines::get).orElse(null);
    }

    /** As the contract gives it, where the worker consumes its partitions. */
    public Queue queue() {
        return queue;
    }

    /** Finds the message's source, and decodes it by that source's schema. */
    public DecodedMessage decode(Encoded message, Limits limits) {
        HandlerPipeline pipeline = pipelineOf(message);
        if (pipeline == null) {
            return refuse(FailureKind.UNMATCHED, whyUnmatched(queue, message));
        }
        String unanswerable = pipeline.replies() ? whyUnanswerable(message) : null;
        return unanswerable == null ? pipeline.decode(message, limits) : refuse(FailureKind.INVALID, unanswerable);
    }

    public static String whyUnmatched(Queue queue, Encoded message) {
        String key = SensitiveValues.of(SensitivePaths.NONE, message).mask(History.firstKey(message));
        return "no source on " + queue + " matches exchange \""
                + History.firstExchange(message).orElse("") + "\" and key \"" + key
                + "\". If it belongs here, add its source or its binding to the contract";
    }

    /** Null if a reply may be sent to the request's address. The worker's rights must not serve a caller as its own. */
    public @Nullable String whyUnanswerable(Encoded request) {
        String address = request.replyTo().orElse("");
        return queueNames.get().contains(address) || isInstanceQueue(address)
                ? "the request's reply address (reply-to) \"" + address
                        + "\" is a queue of the contract. Use direct reply-to, or a queue of the caller's own"
                : RpcResponder.whyUnanswerable(request);
    }

    private boolean isInstanceQueue(String name) {
        return topology.contractQueue(name.substring(0, Math.max(0, name.lastIndexOf('.'))))
                .filter(Queue::isPerInstance)
                .isPresent();
    }

    /** With no pipeline, nothing is sent to the message's reply address. */
    private DecodedMessage refuse(FailureKind kind, String reason) {
        return new DecodedMessage.Refused(
                null, new AttemptOutcome.Failure(kind, values.error(kind, reason, null), false));
    }
}
