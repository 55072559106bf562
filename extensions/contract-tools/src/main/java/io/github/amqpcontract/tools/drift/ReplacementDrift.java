package io.github.amqpcontract.tools.drift;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.Replacement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out what a contract expects of a broker that is on the way from one queue to the next, and finds what is left behind. */
final class ReplacementDrift {
    private static final String MIGRATE = "amqp-contract migrate CLASS";

    private final Topology topology;
    private final Set<String> exchanges;
    private final Set<String> queues;
    private final Map<Replacement, MigrationStep> steps = new LinkedHashMap<>();

    /** The names are those of all that the broker has. */
    ReplacementDrift(Topology topology, Set<String> exchanges, Set<String> queues) {
        this.topology = topology;
        this.exchanges = exchanges;
        this.queues = queues;
        Replacement.in(topology)
                .forEach(
                        replacement -> steps.put(replacement, replacement.step(exchanges::contains, queues::contains)));
    }

    /** Until the switch, a binding of the new queue would double every message. */
    List<Binding> expectedBindings() {
        List<Binding> bindings = new ArrayList<>(topology.bindings());
        steps.forEach((replacement, step) -> {
            if (!step.isAtLeast(MigrationStep.SWITCHED)) {
                bindings.removeAll(replacement.entrances());
            }
            if (step == MigrationStep.WAITING) {
                bindings.addAll(replacement.oldEntrances());
            }
        });
        return bindings;
    }

    /** Whether the binding is one that migrate makes, or is moving just now. */
    boolean isMigrates(BrokerBinding binding) {
        return isRecord(binding.source())
                || steps.entrySet().stream()
                        .anyMatch(step -> step.getValue() == MigrationStep.BEGUN
                                && binding.destination()
                                        .equals(entranceOf(step.getKey().queue())));
    }

    private static String entranceOf(Queue queue) {
        return Partitions.exchanges(queue)
                .filter(Partitions::isChooser)
                .map(Exchange::name)
                .findFirst()
                .orElse(queue.name());
    }

    /** Whether the queue is a replaced one, or serves a replacement. */
    boolean accountsFor(String queue) {
        return isRecord(queue)
                || steps.keySet().stream()
                        .flatMap(each -> each.oldQueues().stream())
                        .map(Queue::name)
                        .anyMatch(queue::equals)
                || topology.contractQueues().stream()
                        .flatMap(this::retiredBy)
                        .flatMap(this::standingFor)
                        .anyMatch(queue::equals);
    }

    private boolean isRecord(String name) {
        return topology.contractQueues().stream().map(Replacement::prefixOf).anyMatch(name::startsWith);
    }

    Stream<DriftFinding> findings(List<BrokerBinding> bindings) {
        List<DriftFinding> findings = new ArrayList<>();
        steps.forEach((replacement, step) -> {
            boolean rests = step == MigrationStep.DRAINED && replacement.isAddressedDirectly();
            Queue old = replacement.old();
            if (rests && !old.isExisting() && isBoundAsBefore(replacement, bindings)) {
                findings.add(finding(
                        "replaced",
                        old.name(),
                        replacement.queue(),
                        "and has been bound again, so both get each message."
                                + " Stop the process of the earlier release that did that, and run migrate again."));
            } else if (!rests && step != MigrationStep.WAITING && step != MigrationStep.RETIRED) {
                findings.add(finding(
                        "migrating",
                        old.name(),
                        replacement.queue(),
                        "and migrate has not finished. Unless it is running, run it again."));
            }
        });
        for (Queue queue : topology.contractQueues()) {
            retiredBy(queue)
                    .filter(old -> standingFor(old).findAny().isPresent())
                    .forEach(old -> {
                        boolean known = queue.replaced().map(Queue::name).equals(Optional.of(old));
                        findings.add(finding(
                                "replaced",
                                old,
                                queue,
                                "and exists again. Stop the process of the earlier release that declared it, "
                                        + (known ? "" : "put replaces() back in the contract, ")
                                        + "and run migrate, which moves its messages over."));
                    });
        }
        return findings.stream();
    }

    private static boolean isBoundAsBefore(Replacement replacement, List<BrokerBinding> bindings) {
        Set<String> entrances = replacement.oldEntrances().stream()
                .map(BindingEntry::of)
                .map(BindingEntry::describe)
                .collect(Collectors.toSet());
        return bindings.stream().map(binding -> binding.entry().describe()).anyMatch(entrances::contains);
    }

    /** The names of the queues that this one has taken over from. The broker's record of that outlasts {@code replaces}. */
    private Stream<String> retiredBy(Queue queue) {
        String prefix = Replacement.prefixOf(queue);
        String suffix = "." + MigrationStep.RETIRED.label();
        return exchanges.stream()
                .filter(name -> name.startsWith(prefix)
                        && name.substring(prefix.length()).endsWith(suffix))
                .map(name -> name.substring(prefix.length(), name.length() - suffix.length()))
                .filter(old -> topology.contractQueue(old).isEmpty())
                .sorted();
    }

    /** The broker's queues of this name, or that are its partitions. */
    private Stream<String> standingFor(String queue) {
        return Stream.concat(
                        Stream.of(queue),
                        IntStream.range(0, Partitions.MOST).mapToObj(index -> Partitions.queueName(queue, index)))
                .filter(queues::contains);
    }

    private static DriftFinding finding(String kind, String old, Queue queue, String rest) {
        return new DriftFinding(
                kind,
                DriftFinding.QUEUE,
                old,
                "The queue \"" + old + "\" is replaced by \"" + queue.name() + "\", " + rest,
                MIGRATE);
    }
}
