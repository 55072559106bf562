package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.Manifest.Receiver;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Compares what two documents say about partitions, delays and per-instance queues. */
record FlowDiff(ExportedDocument old, ExportedDocument current) {
    private static final String PLAIN = "one queue";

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
        Set<String> kept = consumed(old);
        kept.retainAll(consumed(current));
        List<Finding> findings = new ArrayList<>();
        for (String queue : kept) {
            String was = old.flow().layouts().getOrDefault(queue, PLAIN);
            String now = current.flow().layouts().getOrDefault(queue, PLAIN);
            if (!was.equals(now)) {
                findings.add(new Finding(
                        true,
                        "queue-layout-changed",
                        "queue \"" + queue + "\"",
                        "changed from " + was + " to " + now
                                + ". Drain and delete the old queues first, or use a new name",
                        List.of("old consumers", "new consumers"),
                        List.of(queue)));
            }
        }
        return findings;
    }

    private static Set<String> consumed(ExportedDocument document) {
        return document.manifest().routes().stream()
                .flatMap(route -> route.receivers().stream())
                .map(Receiver::queue)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
