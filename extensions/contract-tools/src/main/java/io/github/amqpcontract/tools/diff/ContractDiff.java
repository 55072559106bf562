package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.Manifest.Receiver;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Pairs the routes of two documents by their addresses on the broker, and compares each pair. */
public final class ContractDiff {
    private final ExportedDocument old;
    private final ExportedDocument current;
    private final List<Finding> findings = new ArrayList<>();

    private ContractDiff(ExportedDocument old, ExportedDocument current) {
        this.old = old;
        this.current = current;
    }

    /** The breaking changes first. The topology is the current document's. */
    public static List<Finding> between(ExportedDocument old, ExportedDocument current, Topology topology) {
        ContractDiff diff = new ContractDiff(old, current);
        Map<RouteAddress, RouteAddress> successors = new HashMap<>();
        for (RouteEntry was : old.manifest().routes()) {
            diff.successor(was)
                    .ifPresentOrElse(
                            now -> {
                                successors.put(RouteAddress.of(was), RouteAddress.of(now));
                                diff.route(was, now);
                            },
                            () -> diff.removed(was));
        }
        diff.findings.addAll(ReceiverDiff.between(old, current.manifest(), successors));
        diff.findings.addAll(new FlowDiff(old, current).ofQueues());
        diff.findings.addAll(BrokerDiff.between(old, current, topology));
        return diff.findings.stream()
                .distinct()
                .sorted(Comparator.comparing(finding -> !finding.breaking()))
                .toList();
    }

    /** Names only break ties, and tell a route that moved from one that went. */
    private Optional<RouteEntry> successor(RouteEntry was) {
        List<RouteEntry> routes = current.manifest().routes().stream()
                .filter(now -> isRpc(now) == isRpc(was))
                .toList();
        Set<RouteAddress> taken =
                old.manifest().routes().stream().map(RouteAddress::of).collect(Collectors.toSet());
        Comparator<RouteEntry> likeness = Comparator.comparing(
                        (RouteEntry now) -> !messages(was, now).isEmpty())
                .thenComparing(now -> !now.id().equals(was.id()));
        return routes.stream()
                .filter(now -> RouteAddress.of(now).equals(RouteAddress.of(was)))
                .min(likeness)
                .or(() -> routes.stream()
                        .filter(now -> !taken.contains(RouteAddress.of(now)))
                        .filter(now ->
                                now.id().equals(was.id()) || now.message().equals(was.message()))
                        .min(Comparator.comparing(now -> !now.id().equals(was.id()))));
    }

    private void removed(RouteEntry was) {
        findings.add(new Finding(
                true,
                "route-removed",
                was.id(),
                "is no longer at " + RouteAddress.of(was),
                isRpc(was) ? List.of("old callers") : List.of("old producers", "old consumers"),
                queues(was)));
    }

    private void route(RouteEntry was, RouteEntry now) {
        List<String> strangers =
                isRpc(was) ? List.of("old callers", "old servers") : List.of("old producers", "old consumers");
        if (!RouteAddress.of(was).equals(RouteAddress.of(now))) {
            String description = "moved from " + RouteAddress.of(was) + " to " + RouteAddress.of(now);
            findings.add(new Finding(true, "route-moved", now.id(), description, strangers, queues(was)));
        } else if (!was.keyFrom().equals(now.keyFrom())) {
            String description = "fills its key from " + now.keyFrom() + " instead of " + was.keyFrom();
            findings.add(
                    new Finding(true, "route-moved", now.id(), description, List.of("old consumers"), queues(was)));
        }
        List<String> typeIds = current.neighbours().springTypeIds().getOrDefault(now.id(), List.of());
        for (String typeId : old.neighbours().springTypeIds().getOrDefault(was.id(), List.of())) {
            if (!typeIds.contains(typeId)) {
                findings.add(new Finding(
                        true,
                        "type-id-changed",
                        now.id(),
                        "no longer names the class " + typeId + " in __TypeId__",
                        List.of("Spring AMQP listeners"),
                        queues(was)));
            }
        }
        findings.addAll(new FlowDiff(old, current).ofRoute(was, now, queues(was)));
        findings.addAll(messages(was, now));
    }

    private List<Finding> messages(RouteEntry was, RouteEntry now) {
        var request = new MessageDiff.Subject(now.id(), isRpc(was) ? "servers" : "consumers", queues(was));
        List<Finding> found = new ArrayList<>(MessageDiff.between(old, was.message(), current, now.message(), request));
        new TreeMap<>(was.replies()).forEach((code, before) -> {
            String after = now.replies().get(code);
            String name = now.id() + (code.equals(RouteEntry.REPLY) ? " reply" : " error " + code);
            if (after == null) {
                found.add(new Finding(
                        true, "error-removed", name, "is no longer declared", List.of("new callers"), List.of()));
            } else {
                found.addAll(MessageDiff.between(
                        old, before, current, after, new MessageDiff.Subject(name, "callers", List.of())));
            }
        });
        now.replies().keySet().stream()
                .filter(code -> !was.replies().containsKey(code))
                .forEach(code -> found.add(new Finding(
                        true,
                        "error-added",
                        now.id() + " error " + code,
                        "is new",
                        List.of("old callers"),
                        List.of())));
        return found;
    }

    private static List<String> queues(RouteEntry route) {
        return route.receivers().stream().map(Receiver::queue).distinct().toList();
    }

    private static boolean isRpc(RouteEntry route) {
        return route.kind().equals("rpc");
    }
}
