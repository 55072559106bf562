package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.Manifest;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.document.Neighbours;
import io.github.amqpcontract.tools.topology.BindingEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares which queues receive each route. The broker keeps old bindings, so both versions' messages arrive. */
final class ReceiverDiff {
    /** A queue's interest in a route. Only a subscription has a filter of its own. */
    private record Interest(
            String route,
            ExportedAddress address,
            String queue,
            @Nullable BindingEntry filter) {}

    private final Neighbours neighbours;
    private final List<Interest> before;
    private final List<Interest> after;
    private final Map<ExportedAddress, ExportedAddress> successors;
    private final List<Finding> findings = new ArrayList<>();

    private ReceiverDiff(
            ExportedDocument old, List<RouteEntry> current, Map<ExportedAddress, ExportedAddress> successors) {
        this.neighbours = old.neighbours();
        this.before = interests(old.manifest().routes());
        this.after = interests(current);
        this.successors = successors;
    }

    static List<Finding> between(
            ExportedDocument old, List<RouteEntry> current, Map<ExportedAddress, ExportedAddress> successors) {
        ReceiverDiff diff = new ReceiverDiff(old, current, successors);
        diff.before.forEach(diff::kept);
        diff.after.forEach(diff::expected);
        return diff.findings;
    }

    private static List<Interest> interests(List<RouteEntry> routes) {
        List<Interest> interests = new ArrayList<>();
        for (RouteEntry route : routes) {
            for (Manifest.Receiver receiver : route.receivers()) {
                boolean filtered =
                        route.kind().equals("event") && !receiver.bindings().isEmpty();
                interests.add(new Interest(
                        route.id(),
                        ExportedAddress.of(route),
                        receiver.queue(),
                        filtered ? receiver.bindings().get(0) : null));
            }
        }
        return interests;
    }

    /** Whether what the old queue got is still consumed there. A route that moved or went is reported already. */
    private void kept(Interest was) {
        ExportedAddress address = successors.get(was.address);
        if (address == null || address.isQueue()) {
            return;
        }
        List<Interest> same = after.stream()
                .filter(now -> now.address.equals(address) && now.queue.equals(was.queue))
                .toList();
        if (same.isEmpty()) {
            boolean stillConsumed = after.stream().anyMatch(now -> now.queue.equals(was.queue));
            Finding removed = finding(
                    "subscription-removed",
                    was,
                    "is no longer consumed from queue \"" + was.queue + "\", which stays bound: its messages "
                            + (stillConsumed ? "reach no handler of theirs" : "are left there"),
                    stillConsumed ? "new consumers" : "old producers");
            findings.add(after.stream()
                    .filter(now -> !stillConsumed && now.address.equals(address))
                    .filter(now -> before.stream().noneMatch(earlier -> earlier.queue.equals(now.queue)))
                    .findFirst()
                    .map(renamed -> removed.advising(QueueAdvice.toRename(was.queue, renamed.queue)))
                    .orElse(removed));
        } else if (address.equals(was.address) && same.stream().noneMatch(now -> covers(now, was))) {
            report(
                    "route-moved",
                    was,
                    "is bound to queue \"" + was.queue + "\" on " + filter(same.get(0)) + " instead of " + filter(was)
                            + ", and the broker keeps both",
                    "new consumers");
        }
    }

    /** Whether the old consumers of a queue know what the new contract sends there. */
    private void expected(Interest now) {
        List<Interest> known =
                before.stream().filter(was -> was.queue.equals(now.queue)).toList();
        List<Interest> same = known.stream()
                .filter(was -> now.address.equals(successors.get(was.address)))
                .toList();
        if (!known.isEmpty() && same.isEmpty()) {
            report("subscription-added", now, "now also arrives on queue \"" + now.queue + "\"", "old consumers");
        } else if (!known.isEmpty()
                && (known.size() > 1 || !neighbours.isExisting("queue", now.queue))
                && same.stream().noneMatch(was -> !was.address.equals(now.address) || covers(was, now))) {
            // An unknown key is dead-lettered. Only the lone source of an existing queue takes any.
            report(
                    "subscription-added",
                    now,
                    "now arrives on queue \"" + now.queue + "\" by " + filter(now),
                    "old consumers");
        }
    }

    private static boolean covers(Interest wide, Interest narrow) {
        BindingEntry outer = wide.filter;
        BindingEntry inner = narrow.filter;
        if (outer == null || inner == null || outer.filter().equals(inner.filter())) {
            return true;
        }
        return outer.arguments().isEmpty() && TopicPatterns.covers(outer.key(), inner.key());
    }

    private static String filter(Interest interest) {
        return interest.filter == null ? interest.address.toString() : interest.filter.filter();
    }

    private void report(String kind, Interest interest, String description, String affected) {
        findings.add(finding(kind, interest, description, affected));
    }

    private static Finding finding(String kind, Interest interest, String description, String affected) {
        return new Finding(true, kind, interest.route, description, List.of(affected), List.of(interest.queue));
    }
}
