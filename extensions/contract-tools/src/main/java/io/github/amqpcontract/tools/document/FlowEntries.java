package io.github.amqpcontract.tools.document;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What a contract says about partitions, delays and per-instance queues. It stands in the manifest only if there is
 * something to say.
 *
 * @param layouts for each queue that is not one plain queue on the broker, what it is
 * @param partitionKeys for each route's id, the component that it is partitioned by
 * @param longestDelays for each delayable route's id, its longest delay in milliseconds
 */
public record FlowEntries(
        Map<String, String> layouts, Map<String, String> partitionKeys, Map<String, Long> longestDelays) {
    public static final String PER_INSTANCE = "per instance";

    static final String KEY = "flow";
    static final FlowEntries NONE = new FlowEntries(Map.of(), Map.of(), Map.of());

    /** In words. Zero stands for a queue that is not partitioned. */
    public static String layout(int partitions) {
        return partitions == 0 ? "one queue" : partitions + " partitions";
    }

    /** What one of the contract's queues is on the broker, in words. */
    public String layoutOf(String queue) {
        return layouts.getOrDefault(queue, layout(0));
    }

    public boolean isPerInstance(String queue) {
        return layoutOf(queue).equals(PER_INSTANCE);
    }

    public boolean isPartitioned(String queue) {
        return layoutOf(queue).endsWith(" partitions");
    }

    static FlowEntries of(Topology topology, Function<Route<?>, String> idOf) {
        FlowEntries entries = new FlowEntries(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        for (Queue queue : topology.contractQueues()) {
            if (queue.isPerInstance()) {
                entries.layouts.put(queue.name(), PER_INSTANCE);
            } else if (!queue.partitions().isEmpty()) {
                entries.layouts.put(queue.name(), layout(queue.partitions().size()));
            }
        }
        for (Route<?> route : topology.routes()) {
            route.partitionKey().ifPresent(key -> entries.partitionKeys.put(idOf.apply(route), key));
            route.longestDelay().ifPresent(longest -> entries.longestDelays.put(idOf.apply(route), longest.toMillis()));
        }
        return entries;
    }
}
