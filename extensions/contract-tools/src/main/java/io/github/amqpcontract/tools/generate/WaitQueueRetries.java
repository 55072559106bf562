package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.wire.Arguments;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works a queue's retries out from its wait queues, for an export that does not state them. */
final class WaitQueueRetries {
    private static final Pattern NAME = Pattern.compile("(?s)(.*)-wait-(\\d{1,12})ms");

    private WaitQueueRetries() {}

    static void restore(DocumentNode manifest, ContractPlan plan, Remarks remarks) {
        Map<String, TreeMap<Long, Queue>> waits = new TreeMap<>();
        for (Queue queue : plan.queues.values()) {
            Matcher name = NAME.matcher(queue.name());
            if (name.matches()
                    && plan.queues.containsKey(name.group(1))
                    && queue.deadLetterKey().equals(Optional.of(name.group(1)))) {
                waits.computeIfAbsent(name.group(1), unused -> new TreeMap<>())
                        .put(Long.parseLong(name.group(2)), queue);
            }
        }
        waits.forEach((name, byDelay) -> {
            Queue queue = plan.queue(name);
            if (queue.retry().maxRetries() > 0) {
                return;
            }
            List<String> wanted = byDelay.values().stream().map(Queue::name).toList();
            Optional<Queue> fitting = candidates(byDelay)
                    .map(queue::retry)
                    .filter(candidate -> candidate.waitQueueNames().equals(wanted))
                    .findFirst();
            plan.queues.put(name, fitting.orElse(queue));
            plan.queues.keySet().removeAll(fitting.isEmpty() ? wanted : List.of());
            if (fitting.isPresent()) {
                remarks.note(
                        manifest,
                        "It does not state the retries of \"" + name + "\", so there is one for each wait queue.");
            } else {
                remarks.inexpressible(
                        manifest,
                        "has wait queues for \"" + name + "\" from which its retries cannot be worked out.",
                        "it has no retries");
            }
        });
    }

    private static Stream<Retry> candidates(NavigableMap<Long, Queue> byDelay) {
        List<Long> delays = List.copyOf(byDelay.keySet());
        long first = Math.max(1, delays.get(0));
        Retry plain = Retry.ttlBackoff()
                .maxRetries(delays.size())
                .initialDelay(Duration.ofMillis(first))
                .jitter(!delays.get(0)
                        .equals(byDelay.firstEntry().getValue().arguments().get(Arguments.MESSAGE_TTL)));
        double ratio = delays.size() == 1 ? plain.multiplier() : (double) delays.get(1) / first;
        // Each delay was rounded down, and the last may have been cut to the longest.
        return Stream.of(1, 10, 100, 1_000, 1_000_000)
                .map(precision -> plain.multiplier(Math.ceil(ratio * precision) / precision))
                .flatMap(retry -> Stream.of(retry, retry.maxDelay(Duration.ofMillis(byDelay.lastKey()))));
    }
}
