package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.Manifest.Receiver;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.document.ReplacedEntry;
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

    /** A queue that replaces one of the old contract's has that one's name here, since it goes on using it until migrate has run. */
    private final List<RouteEntry> currentRoutes;

    private final Map<ExportedAddress, List<RouteEntry>> currentByAddress;
    private final Set<ExportedAddress> taken;

    private ContractDiff(ExportedDocument old, ExportedDocument current) {
        this.old = old;
        this.current = current;
        Set<String> consumed = old.consumedQueues();
        this.currentRoutes = current.manifest().routes().stream()
                .map(route -> route.withQueues(
                        queue -> Optional.ofNullable(current.replaces().get(queue))
                                .map(ReplacedEntry::name)
                                .filter(consumed::contains)
                                .orElse(queue)))
                .toList();
        this.currentByAddress = currentRoutes.stream().collect(Collectors.groupingBy(ExportedAddress::of));
        this.taken = old.manifest().routes().stream().map(ExportedAddress::of).collect(Collectors.toSet());
    }

    /** For a release that no longer runs: only whether its messages and its workflows' instances are still read. */
    public static List<Finding> ofStored(ExportedDocument old, ExportedDocument current) {
        ContractDiff diff = new ContractDiff(old, current);
        for (RouteEntry was : old.manifest().routes()) {
            diff.successor(was)
                    .ifPresent(now -> diff.findings.addAll(MessageDiff.ofStored(
                            old.message(was.message()), current.message(now.message()), requests(was, now))));
        }
        WorkflowDiff.between(old, current).stream()
                .filter(finding -> !finding.kind().equals(WorkflowDiff.REMOVED))
                .forEach(diff.findings::add);
        return Finding.ordered(diff.findings);
    }

    /** The breaking changes first. The topology is the current document's. */
    public static List<Finding> between(ExportedDocument old, ExportedDocument current, Topology topology) {
        ContractDiff diff = new ContractDiff(old, current);
        Map<ExportedAddress, ExportedAddress> successors = new HashMap<>();
        for (RouteEntry was : old.manifest().routes()) {
            diff.successor(was)
                    .ifPresentOrElse(
                            now -> {
                                successors.put(ExportedAddress.of(was), ExportedAddress.of(now));
                                diff.route(was, now);
                            },
                            () -> diff.removed(was));
        }
        diff.findings.addAll(ReceiverDiff.between(old, diff.currentRoutes, successors));
        diff.findings.addAll(new FlowDiff(old, current).ofQueues());
        diff.findings.addAll(BrokerDiff.between(old, current, topology));
        diff.findings.addAll(WorkflowDiff.between(old, current));
        return Finding.ordered(diff.findings);
    }

    /** Names only break ties, and tell a route that moved from one that went. */
    private Optional<RouteEntry> successor(RouteEntry was) {
        Comparator<RouteEntry> likeness = Comparator.comparing(
                        (RouteEntry now) -> !messages(was, now).isEmpty())
                .thenComparing(now -> !now.id().equals(was.id()));
        return currentByAddress.getOrDefault(ExportedAddress.of(was), List.of()).stream()
                .filter(now -> now.isRpc() == was.isRpc())
                .min(likeness)
                .or(() -> currentRoutes.stream()
                        .filter(now -> now.isRpc() == was.isRpc() && !taken.contains(ExportedAddress.of(now)))
                        .filter(now ->
                                now.id().equals(was.id()) || now.message().equals(was.message()))
                        .min(Comparator.comparing(now -> !now.id().equals(was.id()))));
    }

    private void removed(RouteEntry was) {
        findings.add(new Finding(
                true,
                "route-removed",
                was.id(),
                "is no longer at " + ExportedAddress.of(was),
                was.isRpc() ? List.of("old callers") : List.of("old producers", "old consumers"),
                queues(was)));
    }

    private void route(RouteEntry was, RouteEntry now) {
        List<String> strangers =
                was.isRpc() ? List.of("old callers", "old servers") : List.of("old producers", "old consumers");
        if (!ExportedAddress.of(was).equals(ExportedAddress.of(now))) {
            String description = "moved from " + ExportedAddress.of(was) + " to " + ExportedAddress.of(now);
            boolean renamedQueue =
                    ExportedAddress.of(was).isQueue() && ExportedAddress.of(now).isQueue();
            String advice = renamedQueue ? QueueAdvice.toRename(was.pattern(), now.pattern()) : "";
            findings.add(new Finding(true, "route-moved", now.id(), description, strangers, queues(was), advice));
        } else if (!was.keyFrom().equals(now.keyFrom())) {
            String description = "fills its key from " + now.keyFrom() + " instead of " + was.keyFrom();
            findings.add(
                    new Finding(true, "route-moved", now.id(), description, List.of("old consumers"), queues(was)));
        } else {
            keyParts(was, now);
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

    private void keyParts(RouteEntry was, RouteEntry now) {
        List<KeyPart> before = KeyPart.of(old, was);
        List<KeyPart> after = KeyPart.of(current, now);
        for (int i = 0; i < Math.min(before.size(), after.size()); i++) {
            before.get(i)
                    .changeTo(after.get(i))
                    .ifPresent(description -> findings.add(new Finding(
                            true, "route-moved", now.id(), description, List.of("old consumers"), queues(was))));
        }
    }

    private static MessageDiff.Subject requests(RouteEntry was, RouteEntry now) {
        return new MessageDiff.Subject(now.id(), was.isRpc() ? "servers" : "consumers", queues(was));
    }

    private List<Finding> messages(RouteEntry was, RouteEntry now) {
        List<Finding> found = new ArrayList<>(
                MessageDiff.between(old.message(was.message()), current.message(now.message()), requests(was, now)));
        new TreeMap<>(was.replies()).forEach((code, before) -> {
            String after = now.replies().get(code);
            String name = now.id() + (code.equals(RouteEntry.REPLY) ? " reply" : " error " + code);
            if (after == null) {
                found.add(new Finding(
                        true, "error-removed", name, "is no longer declared", List.of("new callers"), List.of()));
            } else {
                found.addAll(MessageDiff.between(
                        old.message(before),
                        current.message(after),
                        new MessageDiff.Subject(name, "callers", List.of())));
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
        List<Finding> firsts = found.stream()
                .filter(finding -> finding.kind().equals(Verdict.READERS_FIRST))
                .toList();
        if (firsts.stream().map(Finding::affected).distinct().count() > 1) {
            found.removeAll(firsts);
            found.add(new Finding(
                    true,
                    "version-unread",
                    now.id(),
                    "has new versions of both its request and its reply, so neither side can be deployed first",
                    List.of("old callers", "old servers"),
                    queues(was),
                    "Change one of them in each release."));
        }
        return found;
    }

    private static List<String> queues(RouteEntry route) {
        return route.receivers().stream().map(Receiver::queue).distinct().toList();
    }
}
