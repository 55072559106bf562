package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.console.map.MappedQueue.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a queue of the map is doing, with its partitions, wait queues and dead-letter queues added up.
 *
 * @param known whether the broker has given its whole depth
 * @param consumers the most that any one partition has, since a worker consumes them all
 * @param dead null if that is not known, or it has no dead-letter queue of its own
 * @param trend its depths over the last five minutes, oldest first
 */
public record QueueStatus(
        boolean known,
        long depth,
        int consumers,
        long waiting,
        @Nullable Long dead,
        List<Long> trend,
        List<String> troubles,
        ReplacementWatch.@Nullable ReplacementProgress replacement) {
    /** A queue is growing if it rose in each of the last two spans of this many samples, and by enough to matter. */
    private static final int SPAN = 4;

    private static final int GROWTH = 5;
    private static final int STUCK_AFTER = 10;

    static QueueStatus of(MappedQueue queue, Function<String, DepthHistory> byName) {
        return of(queue, List.of(), null, byName);
    }

    /** @param standingBy queues whose messages count, and whose state is no trouble */
    static QueueStatus of(
            MappedQueue queue,
            List<Queue> standingBy,
            ReplacementWatch.@Nullable ReplacementProgress replacement,
            Function<String, DepthHistory> byName) {
        Function<List<Queue>, List<DepthHistory>> histories =
                queues -> queues.stream().map(Queue::name).map(byName).toList();
        List<DepthHistory> own = histories.apply(queue.own());
        List<DepthHistory> waiting = histories.apply(queue.waiting());
        List<DepthHistory> dead = histories.apply(queue.dead());
        List<DepthHistory> stranded = histories.apply(queue.stranded());
        List<String> troubles = new ArrayList<>();
        addProblems("", own, troubles);
        addProblems("wait queue ", waiting, troubles);
        addProblems("dead-letter queue ", dead, troubles);
        addProblems("queue for stranded messages ", stranded, troubles);
        addBacklogTroubles(queue.role(), known(own), troubles);
        if (known(queue.role() == Role.DEAD_LETTERS ? own : dead).stream().anyMatch(QueueStatus::hasRisen)) {
            troubles.add("new dead letters");
        }
        if (depthAgo(known(stranded), 0) > 0) {
            troubles.add("stranded messages");
        }
        List<DepthHistory> all = Stream.concat(own.stream(), known(histories.apply(standingBy)).stream())
                .toList();
        return new QueueStatus(
                areKnown(own),
                depthAgo(all, 0),
                all.stream()
                        .flatMap(each -> each.latest().stream())
                        .mapToInt(DepthHistory.DepthSample::consumers)
                        .max()
                        .orElse(0),
                depthAgo(known(waiting), 0),
                areKnown(dead) ? depthAgo(dead, 0) : null,
                trend(all),
                troubles,
                replacement);
    }

    private static void addProblems(String what, List<DepthHistory> queues, List<String> troubles) {
        queues.stream().flatMap(each -> each.problem().stream()).distinct().forEach(why -> troubles.add(what + why));
    }

    private static void addBacklogTroubles(Role role, List<DepthHistory> own, List<String> troubles) {
        if (role == Role.HANDLED
                && own.stream().flatMap(each -> each.latest().stream()).anyMatch(now -> now.consumers() == 0)) {
            troubles.add("no consumer");
        }
        if (role != Role.HANDLED && role != Role.DRAINED) {
            return;
        }
        if (isGrowing(own)) {
            troubles.add("growing");
        } else if (own.stream().anyMatch(each -> each.stoodStill(STUCK_AFTER))) {
            troubles.add("stuck");
        }
    }

    private static List<DepthHistory> known(List<DepthHistory> queues) {
        return queues.stream().filter(DepthHistory::isKnown).toList();
    }

    private static boolean areKnown(List<DepthHistory> queues) {
        return !queues.isEmpty() && queues.stream().allMatch(DepthHistory::isKnown);
    }

    private static boolean hasRisen(DepthHistory queue) {
        return queue.samples().stream().anyMatch(before -> before.depth() < queue.depthAgo(0));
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
