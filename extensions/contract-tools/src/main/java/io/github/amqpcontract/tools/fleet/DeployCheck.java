package io.github.amqpcontract.tools.fleet;

import io.github.amqpcontract.Topology;
import io.github.amqpcontract.codec.model.FieldSpellings;
import io.github.amqpcontract.tools.diff.ExportedAddress;
import io.github.amqpcontract.tools.diff.Finding;
import io.github.amqpcontract.tools.diff.QueueAdvice;
import io.github.amqpcontract.tools.diff.ReadCheck;
import io.github.amqpcontract.tools.diff.Verdict;
import io.github.amqpcontract.tools.diff.WorkflowDiff;
import io.github.amqpcontract.tools.document.ExportedMessage;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.fleet.DeployedService.Reader;
import io.github.amqpcontract.tools.fleet.DeployedService.Writer;
import io.github.amqpcontract.tools.fleet.FleetRouting.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks what one deploy would break among the services that are deployed, its own earlier release included. Used once. */
public final class DeployCheck {
    private final DeployedService candidate;
    private final List<Finding> findings = new ArrayList<>();

    private final List<Flow> before;
    private final FleetRouting during;
    private final List<DeployedService> remaining;
    private final List<Flow> after;

    private DeployCheck(DeployedService candidate, List<DeployedService> deployed) {
        this.candidate = candidate;
        List<DeployedService> together =
                Stream.concat(Stream.of(candidate), deployed.stream()).toList();
        this.remaining =
                together.stream().filter(service -> !isEarlierRelease(service)).toList();
        this.before = new FleetRouting(deployed).all();
        this.during = new FleetRouting(together);
        this.after = new FleetRouting(remaining).all();
    }

    /** The breaking findings first. The topology is the candidate's. */
    public static List<Finding> of(DeployedService candidate, Topology topology, List<DeployedService> deployed) {
        DeployCheck check = new DeployCheck(candidate, deployed);
        // Beside the candidate's own flows, its bindings can bring others' messages to a queue that it shares.
        check.during.all().stream()
                .filter(Predicate.not(Set.copyOf(check.before)::contains))
                .forEach(check::messages);
        for (DeployedService service : check.remaining) {
            service.readers().forEach(check::isFed);
            service.writers().forEach(check::isReceived);
        }
        for (DeployedService service : deployed) {
            check.findings.addAll(new DeclarationConflicts(candidate, topology, service, check.label(service)).all());
            if (check.isEarlierRelease(service)) {
                check.findings.addAll(WorkflowDiff.between(service.document(), candidate.document()));
                check.leftQueues(service);
            }
        }
        return Finding.ordered(check.findings);
    }

    private boolean isEarlierRelease(DeployedService service) {
        return !service.equals(candidate) && service.name().equals(candidate.name());
    }

    private String label(DeployedService service) {
        return (isEarlierRelease(service) ? "the deployed " : "") + service.name();
    }

    private void messages(Flow flow) {
        RouteEntry sent = flow.writer().route();
        DeployedService caller = flow.writer().service();
        if (flow.reader().isEmpty()) {
            report(
                    flow,
                    sent.id(),
                    caller,
                    flow.consumer(),
                    new Verdict(true, "no-handler", "", "reaches the queue, and no source there takes it"));
            return;
        }
        RouteEntry taken = flow.reader().get().route();
        compare(flow, sent.id(), caller, sent.message(), flow.consumer(), taken.message());
        partitionKey(flow, taken);
        if (!sent.isRpc()) {
            return;
        }
        if (!taken.isRpc()) {
            report(
                    flow,
                    sent.id(),
                    flow.consumer(),
                    caller,
                    new Verdict(true, "no-reply", "", "is handled as a command, so no reply comes"));
        }
        new TreeMap<>(taken.replies()).forEach((code, reply) -> {
            String name = sent.id() + (code.equals(RouteEntry.REPLY) ? " reply" : " error " + code);
            String expected = sent.replies().get(code);
            if (expected == null) {
                report(
                        flow,
                        name,
                        flow.consumer(),
                        caller,
                        new Verdict(true, "error-unknown", "", "is not among the caller's errors"));
            } else {
                compare(flow, name, flow.consumer(), reply, caller, expected);
            }
        });
    }

    /** Two services may call one field differently in Java, so its place in the message is what counts. */
    private void partitionKey(Flow flow, RouteEntry taken) {
        DeployedService writer = flow.writer().service();
        String sent = writer.document().partitionKeyOf(flow.writer().route());
        String expected = flow.consumer().document().partitionKeyOf(taken);
        if (flow.consumer().document().flow().isPartitioned(flow.queue())
                && !FieldSpellings.fold(sent).equals(FieldSpellings.fold(expected))) {
            String description = "is partitioned by " + sent + ", and the reader keeps order by " + expected;
            report(
                    flow,
                    flow.writer().route().id(),
                    writer,
                    flow.consumer(),
                    new Verdict(true, "partition-key-changed", "", description));
        }
    }

    private void compare(
            Flow flow, String name, DeployedService writer, String written, DeployedService reader, String read) {
        ExportedMessage readers = reader.document().message(read);
        List<Verdict> verdicts = ReadCheck.between(writer.document().message(written), readers);
        // Readers often have fields that a writer never had. Only one that stops coming with this deploy is news.
        List<List<Verdict>> earlier = before.stream()
                .filter(was -> writer.equals(candidate)
                        && isEarlierRelease(was.writer().service()))
                .filter(was -> was.reader().equals(flow.reader())
                        && written.equals(flow.writer().route().message()))
                .map(was -> ReadCheck.between(
                        was.writer()
                                .service()
                                .document()
                                .message(was.writer().route().message()),
                        readers))
                .toList();
        verdicts.stream()
                .filter(verdict -> !verdict.kind().equals(Verdict.UNSENT)
                        || earlier.stream().anyMatch(was -> !was.contains(verdict)))
                .forEach(verdict -> report(flow, name, writer, reader, verdict));
    }

    private void report(Flow flow, String message, DeployedService from, DeployedService to, Verdict verdict) {
        findings.add(new Finding(
                verdict.breaking() && flow.certain(),
                verdict.kind(),
                verdict.where(message) + " from " + label(from) + " to " + label(to),
                verdict.description(),
                List.of(label(to)),
                List.of(flow.queue()),
                flow.certain() ? "" : "That holds only if its headers match the binding."));
    }

    /** A subscription may wait for a writer that is yet to come, since readers are deployed first. It may not lose its last one. */
    private void isFed(Reader reader) {
        if (after.stream()
                .anyMatch(flow -> flow.reader()
                        .filter(other -> isOneSource(other, reader))
                        .isPresent())) {
            return;
        }
        String name = reader.service().name();
        List<String> lost = writersOf(before.stream()
                .filter(flow -> flow.consumer().name().equals(name))
                .filter(flow -> flow.reader()
                        .filter(was ->
                                was.route().id().equals(reader.route().id()) && isOneQueue(was.queue(), reader.queue()))
                        .isPresent())
                .map(Flow::writer));
        if (!lost.isEmpty()) {
            unfed(reader, true, "is no longer fed by " + String.join(" or ", lost) + ", nor by any other service");
        } else if (reader.service().equals(candidate)) {
            String type = candidate.document().message(reader.route().message()).typeName();
            Optional<Writer> elsewhere = remaining.stream()
                    .flatMap(service -> service.writers().stream())
                    .filter(writer -> writer.service()
                            .document()
                            .message(writer.route().message())
                            .typeName()
                            .equals(type))
                    .filter(writer -> writer.route()
                                    .exchange()
                                    .equals(reader.route().exchange())
                            || writer.route().pattern().equals(reader.route().pattern()))
                    .filter(writer -> after.stream()
                            .noneMatch(flow -> flow.writer().equals(writer)
                                    && flow.consumer().equals(candidate)))
                    .findFirst();
            unfed(
                    reader,
                    elsewhere.isPresent(),
                    "is fed by no deployed service"
                            + elsewhere
                                    .map(writer -> ", while " + writer.service().name() + " sends " + type + " to "
                                            + ExportedAddress.of(writer.route()))
                                    .orElse(""));
        }
    }

    private void unfed(Reader reader, boolean breaking, String description) {
        findings.add(new Finding(
                breaking,
                "subscription-unfed",
                reader.route().id() + " in " + reader.service().name(),
                description,
                List.of(reader.service().name()),
                List.of(reader.queue())));
    }

    private static boolean isOneSource(Reader one, Reader other) {
        return one.service().equals(other.service())
                && one.queue().equals(other.queue())
                && one.bindings().equals(other.bindings());
    }

    private boolean isOneQueue(String one, String other) {
        return during.oneName(one).equals(during.oneName(other));
    }

    private static List<String> writersOf(Stream<Writer> writers) {
        return writers.map(writer -> writer.service().name()).distinct().toList();
    }

    private void isReceived(Writer writer) {
        if (after.stream()
                .anyMatch(flow -> flow.writer().equals(writer) && flow.reader().isPresent())) {
            return;
        }
        String name = writer.service().name();
        List<Flow> lost = before.stream()
                .filter(flow -> flow.reader().isPresent()
                        && flow.writer().service().name().equals(name))
                .filter(flow -> flow.writer().route().id().equals(writer.route().id()))
                .toList();
        if (!lost.isEmpty() || writer.service().equals(candidate)) {
            findings.add(new Finding(
                    !lost.isEmpty(),
                    "no-receiver",
                    writer.route().id() + " from " + name,
                    lost.isEmpty()
                            ? "reaches no deployed service"
                            : "loses its last receiver, "
                                    + lost.stream()
                                            .map(flow -> flow.consumer().name())
                                            .distinct()
                                            .collect(Collectors.joining(" and ")),
                    List.of(name),
                    lost.stream().map(Flow::queue).distinct().toList()));
        }
    }

    /** The broker keeps a queue, and its bindings, when its last consumer goes. */
    private void leftQueues(DeployedService earlier) {
        for (Flow was : before) {
            boolean stillConsumed = remaining.stream()
                    .flatMap(service -> service.readers().stream())
                    .anyMatch(reader -> isOneQueue(reader.queue(), was.queue()));
            if (!was.consumer().equals(earlier)
                    || stillConsumed
                    || earlier.document().flow().isPerInstance(was.queue())) {
                continue;
            }
            Optional<String> renamed = during.of(was.writer()).stream()
                    .filter(flow -> flow.consumer().equals(candidate)
                            && !earlier.document().consumedQueues().contains(flow.queue()))
                    .map(Flow::queue)
                    .findFirst();
            findings.add(new Finding(
                    renamed.isPresent(),
                    "queue-abandoned",
                    "queue \"" + was.queue() + "\"",
                    "loses its last consumer, and goes on filling",
                    List.of(candidate.name()),
                    List.of(was.queue()),
                    renamed.map(queue -> QueueAdvice.toRename(was.queue(), queue))
                            .orElse("Unbind it and let it drain before you deploy.")));
        }
    }
}
