package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.document.Manifest;
import io.github.amqpcontract.tools.document.ReplacedEntry;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.AcceptedQueues;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the shortest declarations from which all the exchanges, queues and bindings of the library's own export follow. */
final class ExportedDeclarations {
    private static final List<String> PROTECTIVE =
            List.of(Arguments.DEAD_LETTER_STRATEGY, Arguments.OVERFLOW, Arguments.DELIVERY_LIMIT);
    private static final Pattern DEAD_LETTERS =
            Pattern.compile("(?s).* dead-lettered to exchange \"(.*?)\"(?: with the key \"(.*)\")?\\.");

    private final ContractPlan plan;
    private final Map<String, DocumentNode> channels;
    private final Set<String> statedLimits;

    private ExportedDeclarations(ContractPlan plan, Map<String, DocumentNode> channels, Set<String> statedLimits) {
        this.statedLimits = statedLimits;
        this.plan = plan;
        this.channels = channels;
    }

    /** The channels are those of the consumed queues, by the queue's name. */
    static void read(DocumentNode document, Map<String, DocumentNode> channels, ContractPlan plan, Remarks remarks) {
        DocumentNode manifest = document.at(Manifest.KEY);
        Set<String> existing = texts(manifest.at("neighbours", "existing"));
        for (DocumentNode entry : manifest.at("exchanges").children()) {
            Exchange exchange = DeclarationSettings.exchange(text(entry, "name"), text(entry, "type"), entry);
            plan.exchanges.put(
                    exchange.name(), existing.contains("exchange " + exchange.name()) ? exchange.existing() : exchange);
        }
        for (DocumentNode entry : manifest.at("queues").children()) {
            Queue queue = DeclarationSettings.queue(
                    text(entry, "name"), text(entry.at("arguments"), Arguments.QUEUE_TYPE), entry);
            plan.queues.put(queue.name(), existing.contains("queue " + queue.name()) ? queue.existing() : queue);
        }
        manifest.at("bindings").children().forEach(entry -> plan.bindings.add(binding(entry)));
        ExportedFlow.restore(document, channels, plan);
        channels.forEach(
                (name, channel) -> plan.queues.put(name, plan.queue(name).retry(DeclarationSettings.retry(channel))));
        WaitQueueRetries.restore(manifest, plan, remarks);
        if (channels.values().stream()
                .anyMatch(channel -> !channel.child("description").exists())) {
            remarks.note(
                    manifest,
                    "An early release wrote it. Add again any Retry.immediateRequeue(), and the retries of streams.");
        }
        plan.springAmqp = !manifest.at("neighbours", "springTypeIds").json().isEmpty();
        new ExportedDeclarations(plan, channels, texts(manifest.at(Manifest.STATED_LIMITS))).simplify();
        manifest.at(ReplacedEntry.KEY)
                .children()
                .forEach(entry -> plan.replaced.put(entry.key(), replaced(entry, plan)));
        manifest.at(Manifest.WORKFLOWS)
                .children()
                .forEach(workflow -> remarks.note(workflow, "A workflow is code, so the contract does not have it."));
    }

    private static Queue replaced(DocumentNode entry, ContractPlan plan) {
        Queue old = DeclarationSettings.queue(text(entry, "name"), text(entry, "type"), entry)
                .retry(DeclarationSettings.retry(entry));
        int partitions = entry.child("partitions").json().asInt();
        old = partitions == 0 ? old : old.partitions(partitions);
        old = entry.child("existing").json().asBoolean() ? old.existing() : old;
        return switch (text(entry, "failures")) {
            case ReplacedEntry.OWN_QUEUE -> old.deadLetterQueue();
            case ReplacedEntry.DROPPED -> old.dropPoison();
            case ReplacedEntry.TO_EXCHANGE -> {
                DocumentNode given = entry.at("deadLetterExchange", "0");
                Exchange target = plan.exchanges.computeIfAbsent(
                        text(given, "name"), name -> DeclarationSettings.exchange(name, text(given, "type"), given));
                Optional<String> key = entry.at("deadLetterKey", "0").text();
                yield key.isPresent() ? old.deadLetter(target, key.get()) : old.deadLetter(target);
            }
            default -> old;
        };
    }

    private static Set<String> texts(DocumentNode list) {
        return list.children().stream().map(entry -> entry.json().asText()).collect(Collectors.toSet());
    }

    static BindingEntry binding(DocumentNode entry) {
        return new BindingEntry(
                text(entry, "exchange"),
                text(entry, "destinationType"),
                text(entry, "destination"),
                text(entry, "key"),
                DeclarationSettings.table(entry.at("arguments")));
    }

    static String text(DocumentNode entry, String field) {
        return entry.child(field)
                .text()
                .orElseThrow(() -> entry.child(field).unreadable("is missing. Export the document again."));
    }

    private void simplify() {
        // Only beside TypeScript does a quorum queue have no delivery limit, or a wait queue no protection.
        Set<String> waiting = plan.queues.values().stream()
                .flatMap(queue -> queue.waitQueueNames().stream())
                .collect(Collectors.toSet());
        plan.typeScript = plan.queues.values().stream()
                .filter(queue -> !queue.isExisting() && queue.isDurable() && !queue.isPerInstance())
                .anyMatch(queue -> waiting.contains(queue.name())
                        ? !queue.arguments().containsKey(Arguments.DEAD_LETTER_STRATEGY)
                        : QueueTypes.isQuorum(queue) && !queue.arguments().containsKey(Arguments.DELIVERY_LIMIT));
        plan.queues.keySet().removeAll(waiting);
        if (plan.leavesDeclaringToOthers()) {
            plan.exchanges.replaceAll((name, exchange) -> hasOwnLetters(name) ? exchange : exchange.existing());
        }
        plan.queues.replaceAll((name, queue) -> shortest(queue));
        for (Queue queue : List.copyOf(plan.queues.values())) {
            useOwnDeadLetterQueue(queue);
        }
        if (plan.leavesDeclaringToOthers()) {
            plan.queues.replaceAll((name, queue) ->
                    queue.isPerInstance() || !queue.partitions().isEmpty() ? queue : queue.existing());
        }
    }

    private boolean hasOwnLetters(String exchange) {
        return exchange.endsWith(".dlx") && plan.queues.containsKey(exchange.replaceFirst("x$", "q"));
    }

    /** Leaves out each argument that the library adds by itself. */
    private Queue shortest(Queue listed) {
        Queue exported = hasEarlierDefault(listed)
                ? DeclarationSettings.withArguments(listed, name -> !name.equals(Arguments.DELIVERY_LIMIT))
                : listed;
        Queue shortest = withFailures(exported);
        Map<String, Object> wanted =
                BrokerQueues.declared(shortest, plan.typeScript).arguments();
        Queue plain = exported;
        for (String argument : PROTECTIVE) {
            Queue without = DeclarationSettings.withArguments(plain, name -> !name.equals(argument));
            if (BrokerQueues.declared(withFailures(without), plan.typeScript)
                    .arguments()
                    .equals(wanted)) {
                plain = without;
            }
        }
        return withFailures(plain);
    }

    private boolean hasEarlierDefault(Queue queue) {
        Queue failing = withFailures(queue);
        return AcceptedQueues.hasEarlierDefault(queue)
                && !statedLimits.contains(queue.name())
                && !plan.typeScript
                && !queue.isExisting()
                && (failing.deadLetterExchange().isPresent() || failing.dropsPoison());
    }

    private Queue withFailures(Queue queue) {
        DocumentNode channel = channels.get(queue.name());
        if (channel == null || (queue.deadLetterExchange().isPresent() && !queue.isExisting())) {
            return DeclarationSettings.withDeadLetterExchange(queue, plan);
        }
        // The broker is not told where the failures of a stream or an existing queue go. Only the description says.
        Matcher described =
                DEAD_LETTERS.matcher(channel.child("description").json().asText());
        if (!described.matches()) {
            Exchange own = plan.exchanges.get(queue.name() + ".dlx");
            // Early releases wrote no description.
            return own != null
                            && queue.isStream()
                            && !channel.child("description").exists()
                    ? queue.deadLetter(own)
                    : queue.dropPoison();
        }
        Exchange target = plan.exchanges.containsKey(described.group(1))
                ? plan.exchange(described.group(1))
                : ContractPlan.builtIn(described.group(1)).orElse(null);
        return target == null
                ? queue
                : described.group(2) == null ? queue.deadLetter(target) : queue.deadLetter(target, described.group(2));
    }

    private void useOwnDeadLetterQueue(Queue queue) {
        String exchange = queue.name() + ".dlx";
        String letters = queue.name() + ".dlq";
        Queue own = queue.deadLetterQueue();
        BindingEntry binding = new BindingEntry(exchange, "queue", letters, "", Map.of());
        boolean standard = queue.deadLetterExchange().equals(own.deadLetterExchange())
                && queue.deadLetterKey().isEmpty()
                && (queue.isDurable() || queue.isPerInstance()
                                ? Queue.quorum(letters)
                                : Queue.classic(letters).durable(false))
                        .equals(plan.queues.get(letters));
        boolean shared = !standard
                || plan.queues.values().stream()
                                .filter(other -> other.deadLetterExchange().equals(own.deadLetterExchange()))
                                .count()
                        > 1
                || !plan.bindings.stream()
                        .filter(other -> other.exchange().equals(exchange)
                                || Set.of(exchange, letters).contains(other.destination()))
                        .toList()
                        .equals(List.of(binding));
        if (!shared) {
            plan.queues.put(queue.name(), own);
            plan.queues.remove(letters);
            plan.exchanges.remove(exchange);
            plan.bindings.remove(binding);
        }
    }
}
