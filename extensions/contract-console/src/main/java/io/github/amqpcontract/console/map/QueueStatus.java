package io.github.amqpcontract.console.map;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * How a queue of the map is doing, with its partitions, wait queues and dead-letter queues added up.
 *
 * @param known whether the broker has given its depth
 * @param consumers the most that any one partition has, since a worker consumes them all
 * @param trend its depths over the last five minutes, oldest first
 */
public record QueueStatus(
        boolean known, long depth, int consumers, long waiting, long dead, List<Long> trend, List<String> troubles) {
    /** A queue is growing if it rose in each of the last two spans of this many samples, and by enough to matter. */
    private static final int SPAN = 4;

    private static final int GROWTH = 5;

    static QueueStatus of(MappedQueue queue, Function<String, DepthHistory> histories) {
        List<DepthHistory> own = queue.own().stream().map(histories).toList();
        List<DepthHistory> waiting = queue.waiting().stream().map(histories).toList();
        List<DepthHistory> dead = queue.dead().stream().map(histories).toList();
        List<DepthHistory.DepthSample> latest =
                own.stream().flatMap(each -> each.latest().stream()).toList();
        List<Long> trend = trend(own);
        List<String> troubles = new ArrayList<>();
        addRefusals("", own, troubles);
        addRefusals("wait queue ", waiting, troubles);
        addRefusals("dead-letter queue ", dead, troubles);
        if (queue.needsConsumer() && latest.stream().anyMatch(sample -> sample.consumers() == 0)) {
            troubles.add("no consumer");
        }
        if (queue.shouldDrain() && isGrowing(own)) {
            troubles.add("growing");
        }
        if (depthAgo(dead, 0) > trend(dead).stream().min(Long::compare).orElse(0L)) {
            troubles.add("new dead letters");
        }
        List<DepthHistory> stranded = queue.stranded().stream().map(histories).toList();
        addRefusals("queue for stranded messages ", stranded, troubles);
        if (depthAgo(stranded, 0) > 0) {
            troubles.add("stranded messages");
        }
        return new QueueStatus(
                !latest.isEmpty(),
                depthAgo(own, 0),
                latest.stream()
                        .mapToInt(DepthHistory.DepthSample::consumers)
                        .max()
                        .orElse(0),
                depthAgo(waiting, 0),
                depthAgo(dead, 0),
                trend,
                troubles);
    }

    private static void addRefusals(String what, List<DepthHistory> queues, List<String> troubles) {
        queues.stream()
                .map(DepthHistory::refusal)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(why -> troubles.add(what + why));
    }

    private static boolean isGrowing(List<DepthHistory> queues) {
        long now = depthAgo(queues, 0);
        long before = depthAgo(queues, SPAN);
        long first = depthAgo(queues, 2 * SPAN);
        return now > before && before > first && now - first >= GROWTH;
    }

    private static List<Long> trend(List<DepthHistory> queues) {
        int length =
                queues.stream().mapToInt(queue -> queue.samples().size()).max().orElse(0);
        return IntStream.range(0, length)
                .mapToObj(n -> depthAgo(queues, length - 1 - n))
                .toList();
    }

    private static long depthAgo(List<DepthHistory> queues, int steps) {
        return queues.stream().mapToLong(queue -> queue.depthAgo(steps)).sum();
    }
}
