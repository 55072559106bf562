package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.FlowEntries;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Compares what two documents say about partitions, delays and per-instance queues. */
record FlowDiff(ExportedDocument old, ExportedDocument current) {

    List<Finding> ofRoute(RouteEntry was, RouteEntry now, List<String> queues) {
        List<Finding> findings = new ArrayList<>();
        String key = old.flow().partitionKeys().get(was.id());
        String keyNow = current.flow().partitionKeys().get(now.id());
        if (key != null && !key.equals(keyNow)) {
            findings.add(new Finding(
                    true,
                    "partition-key-changed",
                    now.id(),
                    "is partitioned by " + Objects.requireNonNullElse(keyNow, "nothing") + " instead of " + key
                            + ", which breaks the order of its messages",
                    List.of("old consumers", "new consumers"),
                    queues));
        }
        long longest = old.flow().longestDelays().getOrDefault(was.id(), 0L);
        if (current.flow().longestDelays().getOrDefault(now.id(), 0L) < longest) {
            findings.add(new Finding(
                    false,
                    "delay-shortened",
                    now.id(),
                    "can no longer be delayed by " + Duration.ofMillis(longest)
                            + ". Messages that wait still arrive, so keep their queues until they are empty",
                    List.of(),
                    List.of()));
        }
        return findings;
    }

    List<Finding> ofQueues() {
        List<Finding> findings = new ArrayList<>();
        Set<String> consumed = current.consumedQueues();
        for (String queue : old.consumedQueues()) {
            String was = old.flow().layoutOf(queue);
            String now = current.flow().layoutOf(queue);
            if (consumed.contains(queue) && !was.equals(now)) {
                boolean perInstance = was.equals(FlowEntries.PER_INSTANCE) || now.equals(FlowEntries.PER_INSTANCE);
                findings.add(layoutChanged(queue, "changed from " + was + " to " + now)
                        .advising(perInstance ? "Give the new queue another name." : QueueAdvice.toChange(queue)));
            }
            current.replaces().values().stream()
                    .filter(replaced ->
                            replaced.name().equals(queue) && !replaced.layout().equals(was))
                    .forEach(replaced ->
                            findings.add(layoutChanged(queue, "is " + was + ", and is replaced as " + replaced.layout())
                                    .advising("Give replaces() the old queue as it was declared.")));
        }
        return findings;
    }

    private static Finding layoutChanged(String queue, String description) {
        return new Finding(
                true,
                "queue-layout-changed",
                "queue \"" + queue + "\"",
                description,
                List.of("old consumers", "new consumers"),
                List.of(queue));
    }
}
